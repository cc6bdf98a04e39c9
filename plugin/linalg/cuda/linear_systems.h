// The Cholesky and LU factorisations, and what is solved with them.
#pragma once

#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {

template <class T>
void factor_cholesky(VendorCalls& calls, const Libraries<T>& lib, Uplo uplo, int n, T* a, int lda) {
  if (calls.count() == 1) {
    calls.solve<T>(lib.potrf, lib.potrf_size, std::tuple{uplo, n, a, lda});
  } else {
    const std::tuple all{uplo, n, calls.list<T>(0), lda, calls.infos(), calls.count()};
    const auto factor = [&] { spread(lib.potrf_batched, calls.solver(), all); };
    uplo == CUBLAS_FILL_MODE_LOWER ? factor() : keeping_other_triangle(calls, uplo, n, lda, factor);
  }
  // Most of cuSOLVER's forms go on past a NaN.
  calls.launch(SearchDiagonal{.matrices = calls.matrices(n, n, lda),
                              .sought = SearchDiagonal::For::not_a_number,
                              .infos = calls.infos()});
}

template <class T>
void potrf(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [uplo, n, a, lda] = calls.arguments<Uplo, int, T*, int>();
  factor_cholesky(calls, lib, uplo, n, a, lda);
}

/// Also posv, which has the same arguments. The info of a solution can only be zero, and must not
/// replace that of the factorisation.
template <class T>
void potrs(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [uplo, n, nrhs, a, lda, b, ldb] = calls.arguments<Uplo, int, int, T*, int, T*, int>();
  if (calls.form.routine == Routine::posv) factor_cholesky(calls, lib, uplo, n, a, lda);
  if (nrhs == 0) return;
  if (calls.count() == 1)
    return lib.potrs(calls.solver(), uplo, n, nrhs, a, lda, b, ldb, calls.take<int>(1));
  // cuSOLVER's batched potrs takes only one right side.
  const bool is_lower = uplo == CUBLAS_FILL_MODE_LOWER;
  for (const bool is_adjoint : {!is_lower, is_lower}) {
    lib.trsm_batched(calls.blas(), CUBLAS_SIDE_LEFT, uplo, is_adjoint ? lib.kAdjoint : CUBLAS_OP_N,
                     CUBLAS_DIAG_NON_UNIT, n, nrhs, &lib.kOne, calls.list<T>(0), lda,
                     calls.list<T>(1), ldb, calls.count());
  }
}

/// Returns the pivots of all problems side by side, as cuBLAS's batched routines have them. Several
/// problems have to be square.
template <class T>
int* factor_lu(VendorCalls& calls, const Libraries<T>& lib, int m, int n, T* a, int lda,
               int* pivots) {
  T** const list = calls.count() > 1 ? calls.list<T>(0) : nullptr;
  // The libraries can lose a NaN, and return finite factors.
  const CarryNan carry{.matrices = calls.matrices(m, n, lda),
                       .first_columns = calls.take<unsigned>(calls.count())};
  const auto carrying_nan = [&](const auto& factor) {
    calls.queue().submit(
        backend::Fill{carry.first_columns, std::byte{0xff}, calls.batch.size() * sizeof(unsigned)});
    calls.launch(carry);
    factor();
    calls.restore(carry);
  };
  int* const infos = calls.infos();
  if (calls.count() == 1) {
    T* const work = calls.take<T>(calls.workspace_length(lib.getrf_size, std::tuple{m, n, a, lda}));
    carrying_nan([&] { lib.getrf(calls.solver(), m, n, a, lda, work, pivots, infos); });
    return pivots;
  }
  const MoveElements move = calls.stash_for(calls.vectors(1, n));
  int* const packed = reinterpret_cast<int*>(move.stash);
  carrying_nan(
      [&] { lib.getrf_batched(calls.blas(), n, list, lda, packed, infos, calls.count()); });
  calls.restore(move);
  return packed;
}

/// The pivots of all problems lie side by side. Leaves the infos as they are.
template <class T>
void solve_with_lu(VendorCalls& calls, const Libraries<T>& lib, Op trans, int n, int nrhs, T* a,
                   int lda, int* pivots, T* b, int ldb) {
  if (calls.count() == 1)
    return lib.getrs(calls.solver(), trans, n, nrhs, a, lda, pivots, b, ldb, calls.take<int>(1));
  int bad_argument = 0;
  lib.getrs_batched(calls.blas(), trans, n, nrhs, calls.list<T>(0), lda, pivots, calls.list<T>(2),
                    ldb, &bad_argument, calls.count());
}

template <class T>
void getrf(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [m, n, a, lda, pivots] = calls.arguments<int, int, T*, int, int*>();
  factor_lu(calls, lib, m, n, a, lda, pivots);
}

template <class T>
void getrs(VendorCalls& calls, const Libraries<T>& lib) {
  auto [trans, n, nrhs, a, lda, pivots, b, ldb] =
      calls.arguments<Op, int, int, T*, int, int*, T*, int>();
  if (calls.count() > 1) {
    const MoveElements move = calls.stash_for(calls.vectors(1, n));
    calls.launch(move);
    pivots = reinterpret_cast<int*>(move.stash);
  }
  solve_with_lu(calls, lib, trans, n, nrhs, a, lda, pivots, b, ldb);
}

template <class T>
void gesv(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [n, nrhs, a, lda, pivots, b, ldb] =
      calls.arguments<int, int, T*, int, int*, T*, int>();
  int* const all_pivots = factor_lu(calls, lib, n, n, a, lda, pivots);
  if (nrhs > 0) solve_with_lu(calls, lib, CUBLAS_OP_N, n, nrhs, a, lda, all_pivots, b, ldb);
}

/// cuSOLVER has no getri, so this solves for the identity with a copy of the factors.
template <class T>
void getri(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [n, a, lda, pivots] = calls.arguments<int, T*, int, int*>();
  T* const factors = calls.take<T>(std::int64_t{n} * n);
  const Matrices matrix = calls.matrices(n, n, lda);
  calls.queue().submit(backend::Fill{calls.infos(), std::byte{0}, sizeof(int)});
  calls.launch(SearchDiagonal{
      .matrices = matrix, .sought = SearchDiagonal::For::zero, .infos = calls.infos()});
  copy(calls, lib, CUBLAS_OP_N, n, n, factors, n, a, lda);
  calls.launch(SetIdentity{matrix});
  solve_with_lu(calls, lib, CUBLAS_OP_N, n, n, factors, n, pivots, a, lda);
}

}  // namespace sluice::linalg::cuda
