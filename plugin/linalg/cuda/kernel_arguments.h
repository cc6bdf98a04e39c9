// What kernels.cu and its callers share. Each kernel takes one of these.
#pragma once

#include <cstddef>

namespace sluice::linalg::cuda {

inline constexpr unsigned kKernelThreads = 256;
inline constexpr unsigned kWarp = 32;

/// One address for each problem of a batch: from a list, or else at even distances.
struct Addresses {
#ifdef __CUDACC__
  __device__ std::byte* operator[](std::size_t index) const {
    return list != nullptr ? list[index] : first + index * stride;
  }
#endif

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

/// A batch for one of the kernels in kernels/, which each do all of a routine.
struct SmallProblems {
  /// The problems of one block.
  [[nodiscard]] unsigned groups() const { return kWarp / lanes; }
  [[nodiscard]] std::size_t shared_bytes(std::size_t element_bytes) const {
    return element_bytes * shared_elements * groups();
  }

  Addresses a;
  Addresses b;
  Addresses vector;       // The pivots, tau or the eigenvalues.
  Addresses infos;        // An address may be null.
  int* record = nullptr;  // Null, or zeros. It gets only the infos that are not zero.
  unsigned count = 0;
  int rows = 0;
  int columns = 0;
  int right_sides = 0;
  int lda = 0;
  int ldb = 0;
  bool is_upper = false;
  bool wants_vectors = false;

  unsigned lanes = 0;            // For each problem; a power of two.
  int pitch = 0;                 // The leading dimension in shared memory.
  unsigned shared_elements = 0;  // For each problem.
};

/// Those kernels, each in all four precisions: a name, and a function whose element type is T.
#define SLUICE_SMALL_KERNELS(X)     \
  X(lu_8, (solve_by_lu<T, 8>))      \
  X(lu_16, (solve_by_lu<T, 16>))    \
  X(lu_32, (solve_by_lu<T, 32>))    \
  X(cholesky, solve_by_cholesky<T>) \
  X(qr, solve_by_qr<T>)             \
  X(eigen, solve_eigenproblem<T>)

}  // namespace sluice::linalg::cuda
