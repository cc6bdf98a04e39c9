// geqrf and gels, for matrices that are not wide.
#pragma once

#include "linalg/cuda/kernels/householder.h"

namespace sluice::linalg::cuda {

/// The right sides stand behind the matrix, and are reflected with it. The group has a lane for
/// each column of the matrix, and perhaps more.
template <class T>
__device__ void solve_by_qr(const SmallProblems& job) {
  const Group group(job, job.lanes);
  const int m = job.rows;
  const int n = job.columns;
  const int lane = group.lane;
  const View<T> r{group.shared<T>(), job.pitch};
  const View<T> sides = r.from(0, n);
  const auto load = [&](const Addresses& addresses, int leading, int columns, View<T> to) {
    group.load(
        group.operand<T>(addresses, leading), m, columns, [](int, int) { return true; },
        [&](int i, int j, T element) { to(i, j) = element; });
  };
  const auto store = [&](const Addresses& addresses, int leading, int columns, View<T> from) {
    const OperandView<T> to = group.operand<T>(addresses, leading);
    if (group.may_store()) group.for_each(m, columns, [&](int i, int j) { to(i, j) = from(i, j); });
  };
  load(job.a, job.lda, n, r);
  if (job.right_sides > 0) load(job.b, job.ldb, job.right_sides, sides);
  __syncwarp();

  Reflector<T> own{T(0), 1};  // Of the column with the lane's number.
  int info = 0;
  for (int k = 0; k < n; ++k) {
    const Reflector<T> h = make_reflector(group, &r(k, k), m - k);
    reflect(group, &r(k, k), conjugate(h.tau), r.from(k, k + 1), m - k,
            n + job.right_sides - k - 1);
    if (lane == k) own = h;
    if (h.beta == 0 && info == 0) info = k + 1;
  }
  if (lane < n) r(lane, lane) = own.beta;
  __syncwarp();
  store(job.a, job.lda, n, r);
  if (job.right_sides == 0) {
    if (lane < n && group.may_store()) group.operand<T>(job.vector)(lane, 0) = own.tau;
    return group.report(0);
  }

  for (int j = 0; j < job.right_sides; ++j) {
    const T x = substitute<Triangle::upper>(group, n, lane < n ? sides(lane, j) : T(0),
                                            1 / own.beta, [&](int k) { return r(lane, k); });
    if (lane < n && info == 0) sides(lane, j) = x;
  }
  store(job.b, job.ldb, job.right_sides, sides);
  group.report(info);
}

}  // namespace sluice::linalg::cuda
