#pragma once

#include <algorithm>

#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {

/// LAPACK's gels for one problem of any shape, which neither library has. The LQ factors of a wide
/// matrix are the QR factors of its conjugate transpose, conjugated and transposed.
template <class T>
void solve_least_squares(VendorCalls& calls, const Libraries<T>& lib, cublasOperation_t trans,
                         int m, int n, int nrhs, T* a, int lda, T* b, int ldb) {
  const int rows = std::max(m, n);
  const int rank = std::min(m, n);
  if (rank == 0) return clear(calls, lib, rows, nrhs, b, ldb);

  const bool is_wide = m < n;
  T* const qr = is_wide ? calls.take<T>(std::int64_t{rows} * rank) : a;
  const int ldqr = is_wide ? rows : lda;
  if (is_wide) copy(calls, lib, lib.kAdjoint, n, m, qr, ldqr, a, lda);
  T* const tau = calls.take<T>(rank);
  factor_qr(calls, lib, std::tuple{rows, rank, qr, ldqr, tau});

  const auto apply_q = [&](cublasOperation_t op) {
    calls.solve<T>(lib.ormqr, lib.ormqr_size,
                   std::tuple{CUBLAS_SIDE_LEFT, op, rows, nrhs, rank, qr, ldqr, tau, b, ldb});
  };
  const auto solve_with_r = [&](cublasOperation_t op) {
    lib.trsm(calls.blas(), CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, op, CUBLAS_DIAG_NON_UNIT, rank,
             nrhs, &lib.kOne, qr, ldqr, b, ldb);
  };
  if (is_wide == (trans != CUBLAS_OP_N)) {  // There are at least as many equations as unknowns.
    apply_q(lib.kAdjoint);
    solve_with_r(CUBLAS_OP_N);
  } else {
    solve_with_r(lib.kAdjoint);
    clear(calls, lib, rows - rank, nrhs, b + rank, ldb);
    apply_q(CUBLAS_OP_N);
  }
  if (is_wide) copy(calls, lib, lib.kAdjoint, m, n, a, lda, qr, ldqr);
  calls.launch(SearchDiagonal{.matrices = calls.matrices(rank, rank, lda),
                              .sought = SearchDiagonal::For::zero,
                              .infos = calls.infos()});
}

}  // namespace sluice::linalg::cuda
