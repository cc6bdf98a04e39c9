#include "linalg/cuda/least_squares.h"

namespace sluice::linalg::cuda {

// The LQ factors of a wide matrix are the QR factors of its transpose, transposed.
void solve_least_squares(VendorCalls& calls) {
  const auto [trans, m, n, nrhs, a_index, lda, b_index, ldb] = calls.form.integers<8>();
  const View a{calls.batch.first.operands[0], lda};
  const View b{calls.batch.first.operands[1], ldb};
  const int rows = std::max(m, n);
  const int rank = std::min(m, n);
  if (rank == 0) {
    calls.clear(b, rows, nrhs);
    return;
  }

  const bool is_wide = m < n;
  const auto rank_elements = static_cast<std::size_t>(rank);
  const View qr =
      is_wide ? View{calls.take_elements(static_cast<std::size_t>(rows) * rank_elements), rows} : a;
  if (is_wide) calls.transpose(qr, a, n, m);
  std::byte* const tau = calls.take_elements(rank_elements);
  calls.solve(calls.lib.geqrf, {rows, rank, qr.data, qr.leading, tau}, 4);

  const auto apply_q = [&, count = nrhs](char op) {
    calls.solve(calls.lib.ormqr, {code_of('L'), code_of(op), rows, count, rank, qr.data, qr.leading,
                                  tau, b.data, b.leading});
  };
  const auto solve_with_r = [&, count = nrhs](char op) {
    calls.blas(calls.lib.trsm, {code_of('L'), code_of('U'), code_of(op), code_of('N'), rank, count,
                                calls.one(), qr.data, qr.leading, b.data, b.leading});
  };
  if (is_wide == (trans == 'T')) {  // There are at least as many equations as unknowns.
    apply_q('T');
    solve_with_r('N');
  } else {
    solve_with_r('T');
    calls.clear({b.data + (rank_elements * calls.form.element_bytes), ldb}, rows - rank, nrhs);
    apply_q('N');
  }
  if (is_wide) calls.transpose(a, qr, m, n);
  calls.launch(SearchDiagonal{.matrices = calls.matrices(4, rank),
                              .sought = SearchDiagonal::For::zero,
                              .infos = calls.infos()});
}

}  // namespace sluice::linalg::cuda
