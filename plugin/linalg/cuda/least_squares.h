// The QR factorisation, and what is solved with it.
#pragma once

#include <algorithm>

#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {

template <class T>
void factor_qr(VendorCalls& calls, const Libraries<T>& lib, const auto& problem) {
  const auto [m, n, a, lda, tau] = problem;
  const int length = calls.workspace_length(lib.geqrf_size, std::tuple{m, n, a, lda});
  T* const work = calls.take<T>(length);
  lib.geqrf(calls.solver(), m, n, a, lda, tau, work, length, calls.infos());
}

template <class T>
void geqrf(VendorCalls& calls, const Libraries<T>& lib) {
  const auto problem = calls.arguments<int, int, T*, int, T*>();
  if (calls.count() == 1) return factor_qr(calls, lib, problem);
  const auto [m, n, a, lda, tau] = problem;
  int bad_argument = 0;
  lib.geqrf_batched(calls.blas(), m, n, calls.list<T>(0), lda, calls.list<T>(1), &bad_argument,
                    calls.count());
}

/// Neither library has it for a batch. Only calls with the side 'L' are merged.
template <class T>
void ormqr(VendorCalls& calls, const Libraries<T>& lib) {
  const auto problem = calls.arguments<Side, Op, int, int, int, T*, int, T*, T*, int>();
  if (calls.count() == 1) return calls.solve<T>(lib.ormqr, lib.ormqr_size, problem);
  const auto [side, trans, m, n, k, a, lda, tau, c, ldc] = problem;
  calls.launch(ApplyReflectors{.matrices = calls.matrices(m, n, ldc, 2),
                               .reflectors = calls.matrices(m, k, lda),
                               .factors = calls.operand_addresses(1),
                               .is_adjoint = trans != CUBLAS_OP_N});
}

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

template <class T>
void gels(VendorCalls& calls, const Libraries<T>& lib) {
  const auto [trans, m, n, nrhs, a, lda, b, ldb] =
      calls.arguments<Op, int, int, int, T*, int, T*, int>();
  if (calls.count() == 1) return solve_least_squares(calls, lib, trans, m, n, nrhs, a, lda, b, ldb);
  T** const a_list = calls.list<T>(0);
  int bad_argument = 0;
  lib.gels_batched(calls.blas(), trans, m, n, nrhs, a_list, lda, calls.list<T>(1), ldb,
                   &bad_argument, calls.infos(), calls.count());
}

}  // namespace sluice::linalg::cuda
