// Eigenvalues and singular values.
#pragma once

#include <algorithm>
#include <memory>

#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {

/// A routine's object of settings, which is destroyed with the pointer.
template <class Object, class Destroy>
auto make_settings(const Bound<cusolverStatus_t (*)(Object**)>& create,
                   const Bound<Destroy>& destroy) {
  Object* made = nullptr;
  create(&made);
  return std::unique_ptr<Object, Destroy>(made, destroy.unchecked);
}

/// cuSOLVER's batched syev takes no strides and no lists, so other problems are copied for it.
inline bool is_packed_for_syev(const Batch& batch) {
  const Form& form = batch.form;
  const std::size_t elements = form.all_arguments[2].word * form.all_arguments[4].word;
  return batch.strides && batch.strides->bytes[0] == elements * form.element_bytes() &&
         batch.strides->bytes[1] == form.operands[1].bytes;
}

enum class SyevGoal { size_only, solution };

/// cuSOLVER's batched syev, for so many packed problems. Returns its bytes of workspace.
template <class T>
std::size_t batched_syev(VendorCalls& calls, const Libraries<T>& lib, const SyevBatched& routine,
                         const auto& problem, int count, SyevGoal goal) {
  const auto [jobz, uplo, n, a, lda, w] = problem;
  constexpr cudaDataType kType = Libraries<T>::kDataType;
  const auto params = make_settings(lib.create_params, lib.destroy_params);
  std::size_t bytes = 0;
  std::size_t host_bytes = 0;
  routine.size(calls.solver(), params.get(), jobz, uplo, n, kType, a, lda, lib.kRealType, w, kType,
               &bytes, &host_bytes, count);
  if (goal == SyevGoal::size_only) return bytes;
  std::byte* const work = calls.take<std::byte>(bytes);
  std::byte* const host_work = calls.take_pinned(host_bytes);
  routine.solve(calls.solver(), params.get(), jobz, uplo, n, kType, a, lda, lib.kRealType, w, kType,
                work, bytes, host_work, host_bytes, calls.infos(), count);
  return bytes;
}

template <class T>
auto syev_arguments(const VendorCalls& calls) {
  return calls.arguments<EigMode, Uplo, int, T*, int, Real<T>*>();
}

/// What cuSOLVER asks for, to solve so many of the batch's problems together.
template <class T>
std::size_t batched_syev_bytes(VendorCalls& calls, const Libraries<T>& lib,
                               const SyevBatched& routine, int count) {
  auto [jobz, uplo, n, a, lda, w] = syev_arguments<T>(calls);
  if (!is_packed_for_syev(calls.batch)) lda = n;
  return batched_syev(calls, lib, routine, std::tuple{jobz, uplo, n, a, lda, w}, count,
                      SyevGoal::size_only);
}

template <class T>
void syev_on_copies(VendorCalls& calls, const Libraries<T>& lib, const SyevBatched& routine) {
  const auto [jobz, uplo, n, a, lda, w] = syev_arguments<T>(calls);
  const MoveElements matrices = calls.stash_for(calls.matrices(n, n, lda));
  const MoveElements values = calls.stash_for(calls.vectors(1, n));
  calls.launch(matrices);
  batched_syev(calls, lib, routine, std::tuple{jobz, uplo, n, matrices.stash, n, values.stash},
               calls.count(), SyevGoal::solution);
  if (jobz == CUSOLVER_EIG_MODE_VECTOR) calls.restore(matrices);
  calls.restore(values);
}

template <class T>
void syev(VendorCalls& calls, const Libraries<T>& lib) {
  if (calls.count() > 1 && lib.syev_batched && !is_packed_for_syev(calls.batch))
    return syev_on_copies(calls, lib, *lib.syev_batched);
  const auto problem = syev_arguments<T>(calls);
  const auto solve = [&] {
    if (calls.count() > 1 && lib.syev_batched) {
      batched_syev(calls, lib, *lib.syev_batched, problem, calls.count(), SyevGoal::solution);
    } else if (calls.form.routine == Routine::syevd) {
      calls.solve<T>(lib.syevd, lib.syevd_size, problem);
    } else {
      const auto settings = make_settings(lib.create_syevj_info, lib.destroy_syevj_info);
      calls.solve<T>(lib.syevj, lib.syevj_size, problem, settings.get());
    }
  };
  const auto [jobz, uplo, n, a, lda, w] = problem;
  jobz == CUSOLVER_EIG_MODE_VECTOR ? solve() : keeping_other_triangle(calls, uplo, n, lda, solve);
}

template <class T>
void gesvdj(VendorCalls& calls, const Libraries<T>& lib) {
  auto [jobz, m, n, a, lda, s, u, ldu, v, ldv] =
      calls.arguments<EigMode, int, int, T*, int, Real<T>*, T*, int, T*, int>();
  const int economy = calls.form.all_arguments[0].letter() == 'A' ? 0 : 1;
  if (jobz == CUSOLVER_EIG_MODE_NOVECTOR) {  // cuSOLVER wants room for the vectors all the same.
    const std::int64_t rank = std::min(m, n);
    u = calls.take<T>(m * rank);
    v = calls.take<T>(n * rank);
    ldu = m;
    ldv = n;
  }
  const auto settings = make_settings(lib.create_gesvdj_info, lib.destroy_gesvdj_info);
  calls.solve<T>(lib.gesvdj, lib.gesvdj_size,
                 std::tuple{jobz, economy, m, n, a, lda, s, u, ldu, v, ldv}, settings.get());
}

}  // namespace sluice::linalg::cuda
