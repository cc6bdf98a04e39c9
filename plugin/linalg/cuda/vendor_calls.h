#pragma once

#include <concepts>
#include <tuple>
#include <utility>

#include "linalg/cuda/kernels.h"
#include "linalg/cuda/libraries.h"
#include "linalg/provider.h"

namespace sluice::linalg::cuda {

using Op = cublasOperation_t;
using Uplo = cublasFillMode_t;
using Side = cublasSideMode_t;
using EigMode = cusolverEigMode_t;
template <class T>
using Real = Libraries<T>::Real;

/// Calls `function` with `handle`, each member of the tuple `problem`, and then `rest`.
auto spread(const auto& function, auto handle, const auto& problem, auto... rest) {
  return std::apply([&](auto... each) { return function(handle, each..., rest...); }, problem);
}

/// The means that the routines have for one Job. Every function throws if a library refuses.
class VendorCalls {
 public:
  VendorCalls(const Kernels& kernels, const Job& job)
      : batch(job.batch), form(job.batch.form), kernels_(kernels), job_(job) {}

  /// The first problem's arguments, in LAPACK's order. A letter comes as an enumeration of the
  /// libraries, a scalar as a pointer to const, and an operand as a pointer to non-const.
  template <class... Types>
  [[nodiscard]] std::tuple<Types...> arguments() const {
    return [this]<std::size_t... Index>(std::index_sequence<Index...>) {
      return std::tuple<Types...>{value_of<Types>(form.all_arguments[Index])...};
    }(std::index_sequence_for<Types...>{});
  }
  [[nodiscard]] int count() const { return static_cast<int>(batch.size()); }
  /// An operand's address in each problem, as a list in device memory.
  template <class T>
  T** list(std::size_t operand) {
    return reinterpret_cast<T**>(lists() + (operand * batch.size()));
  }

  [[nodiscard]] cublasHandle_t blas() const {
    return static_cast<cublasHandle_t>(job_.stream.handle(backend::Library::blas));
  }
  [[nodiscard]] cusolverDnHandle_t solver() const {
    return static_cast<cusolverDnHandle_t>(job_.stream.handle(backend::Library::solver));
  }

  /// Calls `size` with the handle, `problem`, the address for the answer and any `settings`.
  int workspace_length(const auto& size, const auto& problem, auto... settings) const {
    int length = 0;
    const cusolverStatus_t status = spread(size.unchecked, solver(), problem, &length, settings...);
    refuse_overflow(size.name, status, length);
    size.check(status);
    return length;
  }
  /// Calls `routine` with the handle, `problem`, a workspace, its length, the info and `settings`.
  template <class T>
  void solve(const auto& routine, const auto& size, const auto& problem, auto... settings) {
    const int length = workspace_length(size, problem, settings...);
    T* const work = take<T>(length);
    spread(routine, solver(), problem, work, length, infos(), settings...);
  }

  /// Device memory for so many elements.
  template <class T>
  T* take(std::integral auto elements) {
    const std::size_t bytes = static_cast<std::size_t>(elements) * sizeof(T);
    return reinterpret_cast<T*>(job_.workspace.take(bytes));
  }
  std::byte* take_pinned(std::size_t bytes) { return job_.pinned.take(bytes); }
  /// One info for each problem, in device memory.
  int* infos();

  Addresses operand_addresses(std::size_t operand);
  Matrices matrices(int rows, int columns, int leading, std::size_t operand = 0);
  /// An operand of reals or of pivots, as matrices of one column.
  Matrices vectors(std::size_t operand, int length);
  /// Takes the room to pack the matrices in. Nothing is moved yet.
  MoveElements stash_for(const Matrices& matrices);
  void launch(const auto& kernel_job) const { kernels_.launch(queue(), kernel_job); }
  void launch(SmallKernel kernel, const SmallProblems& problems) const {
    kernels_.launch(queue(), kernel, form.precision, problems);
  }
  /// Launches the second half of a MoveElements or a CarryNan.
  void restore(auto kernel_job) const {
    kernel_job.restores = true;
    launch(kernel_job);
  }
  [[nodiscard]] backend::Executor& queue() const { return job_.stream.native(); }

  /// Where a scalar result is to go.
  [[nodiscard]] std::byte* scalar_result() const {
    return job_.record != nullptr ? job_.record : batch.first.result;
  }
  /// Ends a routine that has an info.
  void report_infos();
  /// For a kernel that reports the infos itself: the program's places for them on the device.
  Addresses info_addresses();
  /// Null if the host wants no infos. The host clears it, since each write of a kernel to pinned
  /// memory costs a transfer.
  [[nodiscard]] int* record_of_zeros() const;

  const Batch& batch;
  const Form& form;

 private:
  template <class Type>
  [[nodiscard]] Type value_of(const Argument& given) const {
    if constexpr (std::is_same_v<Type, int>) {
      return given.integer();
    } else if constexpr (std::is_same_v<Type, cublasOperation_t>) {
      if (given.letter() == 'N') return CUBLAS_OP_N;
      return given.letter() == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
    } else if constexpr (std::is_same_v<Type, cublasFillMode_t>) {
      return given.letter() == 'L' ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    } else if constexpr (std::is_same_v<Type, cublasSideMode_t>) {
      return given.letter() == 'L' ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    } else if constexpr (std::is_same_v<Type, cublasDiagType_t>) {
      return given.letter() == 'N' ? CUBLAS_DIAG_NON_UNIT : CUBLAS_DIAG_UNIT;
    } else if constexpr (std::is_same_v<Type, cusolverEigMode_t>) {
      return given.letter() == 'N' ? CUSOLVER_EIG_MODE_NOVECTOR : CUSOLVER_EIG_MODE_VECTOR;
    } else if constexpr (std::is_const_v<std::remove_pointer_t<Type>>) {
      return reinterpret_cast<Type>(&form.scalars[given.word]);
    } else {
      return reinterpret_cast<std::remove_pointer_t<Type>*>(batch.first.operands[given.word]);
    }
  }
  template <class Select>
  Addresses addresses(const Select& select, std::size_t stride);
  std::byte** lists();
  void refuse_overflow(const char* name, cusolverStatus_t status, int length) const;

  const Kernels& kernels_;
  const Job& job_;
  int* infos_ = nullptr;
  std::byte** lists_ = nullptr;
};

// geam reads neither source where its factor is zero, and may then write over that source.
template <class T>
void clear(const VendorCalls& calls, const Libraries<T>& lib, int m, int n, T* a, int lda) {
  if (m == 0) return;
  lib.geam(calls.blas(), CUBLAS_OP_N, CUBLAS_OP_N, m, n, &lib.kZero, a, lda, &lib.kZero, a, lda, a,
           lda);
}

/// Writes op(from) to `to`, which is m by n.
template <class T>
void copy(const VendorCalls& calls, const Libraries<T>& lib, cublasOperation_t op, int m, int n,
          T* to, int ld_to, const T* from, int ld_from) {
  lib.geam(calls.blas(), op, CUBLAS_OP_N, m, n, &lib.kOne, from, ld_from, &lib.kZero, to, ld_to, to,
           ld_to);
}

/// Where LAPACK leaves alone the triangle that `uplo` does not name, cuSOLVER may work in it.
void keeping_other_triangle(VendorCalls& calls, cublasFillMode_t uplo, int n, int lda,
                            const auto& work) {
  MoveElements move = calls.stash_for(calls.matrices(n, n, lda));
  move.part = uplo == CUBLAS_FILL_MODE_LOWER ? MoveElements::Part::above_diagonal
                                             : MoveElements::Part::below_diagonal;
  calls.launch(move);
  work();
  calls.restore(move);
}

}  // namespace sluice::linalg::cuda
