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

/// The matrices of a batch, up to the end of their diagonals.
struct Matrices {
  Addresses addresses;
  std::size_t count = 0;
  std::size_t columns = 0;
  std::size_t leading = 0;
  bool is_single = false;
};

/// Writes the lists that the libraries' batched routines take, one after the other.
struct ListAddresses {
  Addresses operands[3];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code.
  std::size_t operand_count = 0;
  std::size_t count = 0;
  std::byte** lists = nullptr;
};

/// Where a matrix's info is zero, sets it to the place of the first such element on the diagonal.
struct SearchDiagonal {
  enum class For { zero, not_a_number };

  Matrices matrices;
  For sought = For::zero;
  int* infos = nullptr;
};

/// Copies the elements above or below the diagonal to a packed stash, or back.
struct MoveTriangle {
  Matrices matrices;
  bool is_upper = false;
  bool restores = false;
  std::byte* stash = nullptr;  // With room for whole matrices.
};

/// Notes the first column that has a NaN; or puts one back there, on the diagonal or as near as can
/// be.
struct CarryNan {
  std::byte* matrix = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t leading = 0;
  bool is_single = false;
  bool restores = false;
  unsigned* first_column = nullptr;  // All ones to begin with.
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
