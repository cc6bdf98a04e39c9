#include "linalg/host/workspace.h"

#include <algorithm>

namespace sluice::linalg::host {
namespace {

constexpr std::int64_t kBlock = 32;  // Of the factorisations, as LAPACK's ilaenv has it.

/// For applying reflectors to so many rows or columns: in blocks, if there are over
/// `most_unblocked`.
std::int64_t reflector_elements(std::int64_t width, std::int64_t reflectors,
                                std::int64_t most_unblocked = kBlock) {
  constexpr std::int64_t kTriangularFactor = std::int64_t{65} * 64;
  return reflectors > most_unblocked ? (width * kBlock) + kTriangularFactor : width;
}

std::int64_t gesvd_elements(const Form& form) {
  const auto [jobz, m, n, a_index, lda] = form.integers<5>();
  if (jobz == 'N') return 0;
  const std::int64_t rank = std::min(m, n);
  const std::int64_t length = std::max(m, n);
  if (length < rank * 8 / 5) return (3 * rank) + length;
  // It works on a square factor, and spreads that out like the matrix if there seems to be room.
  const std::int64_t for_blocks = rank * (3 + (2 * kBlock));
  const std::int64_t spread = (rank * lda) + for_blocks;
  if (spread > INT32_MAX && static_cast<std::int32_t>(spread) <= (rank * rank) + for_blocks)
    return spread;
  return std::max((3 * rank) + length, rank * (rank + 5));
}

}  // namespace

std::int64_t least_workspace(const Form& form) {
  switch (form.routine) {
    case Routine::getri:
      return form.all_arguments[0].integer();
    case Routine::geqrf: {
      const auto [m, n] = form.integers<2>();
      return reflector_elements(n, std::min(m, n), 4 * kBlock);
    }
    case Routine::ormqr: {
      const auto [side, trans, m, n, k] = form.integers<5>();
      return reflector_elements(side == 'L' ? n : m, k);
    }
    case Routine::gels: {
      const auto [trans, m, n, nrhs] = form.integers<4>();
      const int rank = std::min(m, n);
      return rank + reflector_elements(std::max(rank, nrhs), rank);
    }
    case Routine::syevd: {
      const auto [jobz, uplo, order] = form.integers<3>();
      const std::int64_t n = order;
      return jobz == 'V' ? 1 + (2 * n * (n + 3)) : 0;
    }
    case Routine::gesvdj:
      return gesvd_elements(form);
    default:
      return 0;
  }
}

}  // namespace sluice::linalg::host
