// What kernels.cu and its callers share. Each kernel takes one of these.
#pragma once

#include <cstddef>

namespace sluice::linalg::cuda {

inline constexpr unsigned kKernelThreads = 256;
inline constexpr unsigned kWarp = 32;

/// One address for each problem of a batch: from a list, or else at even distances.
struct Addresses {
  std::byte* const* list = nullptr;
  std::byte* first = nullptr;
  std::size_t stride = 0;
};

/// The matrices of a batch.
struct Matrices {
  Addresses addresses;
  std::size_t count = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t leading = 0;
  std::size_t parts = 1;  // How many reals an element has.
  bool is_single = false;
};

/// Writes the lists that the libraries' batched routines take, one after the other.
struct ListAddresses {
  Addresses operands[3];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code.
  std::size_t operand_count = 0;
  std::size_t count = 0;
  std::byte** lists = nullptr;
};

/// Where a square matrix's info is zero, sets it to the place of the first such element on the
/// diagonal. A NaN counts only in the real part.
struct SearchDiagonal {
  enum class For { zero, not_a_number };

  Matrices matrices;
  For sought = For::zero;
  int* infos = nullptr;
};

/// Copies a part of each matrix to a stash in which whole matrices lie packed, or back.
struct MoveElements {
  enum class Part { all, above_diagonal, below_diagonal };

  Matrices matrices;
  Part part = Part::all;
  bool restores = false;
  std::byte* stash = nullptr;
};

/// Notes each matrix's first column that has a NaN; or puts one back there, on the diagonal or as
/// near as can be.
struct CarryNan {
  Matrices matrices;
  bool restores = false;
  unsigned* first_columns = nullptr;  // All ones to begin with.
};

/// Multiplies each matrix from the left by the Q of geqrf, or by its conjugate transpose.
struct ApplyReflectors {
  Matrices matrices;
  Matrices reflectors;
  Addresses factors;  // LAPACK's tau.
  bool is_adjoint = false;
};

/// Makes each matrix the identity.
struct SetIdentity {
  Matrices matrices;
};

/// Copies each info, or zero if there are none, to the record and to its own place. Either may be
/// null.
struct ReportInfos {
  const int* infos = nullptr;
  std::size_t count = 0;
  int* record = nullptr;
  Addresses places;
};

}  // namespace sluice::linalg::cuda
