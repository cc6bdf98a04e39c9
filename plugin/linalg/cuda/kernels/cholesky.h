// potrf and posv.
#pragma once

#include "linalg/cuda/kernels/group.h"

namespace sluice::linalg::cuda {

/// A lane for each row. Each column of the lower factor is made from those before it.
template <class T>
__device__ void solve_by_cholesky(const SmallProblems& job) {
  using R = RealPart<T>;
  const Group group(job, job.lanes);
  const int n = job.rows;
  const int lane = group.lane;
  const View<T> l{group.shared<T>(), job.pitch};
  load_hermitian(job, group, l);

  int info = 0;
  R inverse = 1;  // Of the lane's diagonal element.
  for (int k = 0; k < n; ++k) {
    const bool has_element = lane >= k && lane < n && info == 0;
    T element(0);
    if (has_element) {
      element = l(lane, k);
#pragma unroll 4
      for (int j = 0; j < k; ++j)
        element = subtract_product(element, l(lane, j), conjugate(l(k, j)));
    }
    const R pivot = group.from(k, real(element));
    if (!(pivot > 0) && info == 0) {
      info = k + 1;
      if (lane == k) l(k, k) = pivot;
    } else if (has_element) {
      const R root = sqrt(pivot);
      const R scale = 1 / root;
      if (lane == k) inverse = scale;
      l(lane, k) = lane == k ? T(root) : element * scale;
    }
    __syncwarp();
  }

  const OperandView<T> a = group.operand<T>(job.a, job.lda);
  group.for_each(n, n, [&](int i, int j) {
    if (is_in_triangle(job, i, j) && group.may_store())
      a(i, j) = i < j ? conjugate(l(j, i)) : l(i, j);
  });
  group.report(info);
  if (job.right_sides == 0) return;
  const OperandView<T> b = group.operand<T>(job.b, job.ldb);
  for (int j = 0; j < job.right_sides; ++j) {
    T x = lane < n ? b(lane, j) : T(0);
    x = substitute<Triangle::lower>(group, n, x, inverse, [&](int k) { return l(lane, k); });
    x = substitute<Triangle::upper>(group, n, x, inverse,
                                    [&](int k) { return conjugate(l(k, lane)); });
    if (lane < n && info == 0 && group.may_store()) b(lane, j) = x;
  }
}

}  // namespace sluice::linalg::cuda
