// getrf and gesv: Gaussian elimination with partial pivoting.
#pragma once

#include "linalg/cuda/kernels/group.h"

namespace sluice::linalg::cuda {

/// The candidate lane with the largest magnitude. NaN counts as largest, so that it is not lost.
/// Among equals, the row that now stands first wins, as in LAPACK.
template <class R>
__device__ int choose_pivot(const Group& group, bool is_candidate, R magnitude, int position) {
  unsigned keys[sizeof(R) / sizeof(unsigned) + 1];  // In falling importance.
  if constexpr (std::is_same_v<R, float>) {
    keys[0] = __float_as_uint(magnitude);
  } else {
    keys[0] = static_cast<unsigned>(__double2hiint(magnitude));
    keys[1] = static_cast<unsigned>(__double2loint(magnitude));
  }
  keys[sizeof(R) / sizeof(unsigned)] = ~static_cast<unsigned>(position);
  unsigned votes = 0;
#pragma unroll
  for (const unsigned key : keys) {
    const unsigned largest = group.largest(is_candidate ? key : 0);
    is_candidate = is_candidate && key == largest;
    votes = __ballot_sync(kAllLanes, is_candidate);
    if (__popc(votes) * group.size == kWarp) break;
  }
  return __ffs(static_cast<int>(group.own_votes(votes))) - 1;
}

/// Each lane keeps a row in registers, and rows change only their `position`. Each step moves the
/// rows one column to the left, so that all indices of registers are constants.
template <class T, int Lanes>
__device__ void solve_by_lu(const SmallProblems& job) {
  constexpr int kWidth = 4;
  struct alignas(16) Piece {
    T elements[kWidth];
  };
  const Group group(job, Lanes);
  const int n = job.rows;
  const int lane = group.lane;
  Piece* const pivot_row = reinterpret_cast<Piece*>(group.shared<T>());
  const View<T> factors{group.shared<T>() + Lanes, job.pitch};  // A row for each lane.
  const OperandView<T> a = group.operand<T>(job.a, job.lda);

  T row[Lanes];
#pragma unroll
  for (int j = 0; j < Lanes; ++j) row[j] = lane < n && j < n ? a(lane, j) : T(0);
  int position = lane;
  int source = lane;  // The lane whose row ends up at this lane's number.
  int swapped_with = 0;
  int info = 0;
  for (int k = 0; k < n; ++k) {
    if (lane < n && position < k) factors(lane, k) = row[0];
    const bool is_candidate = lane < n && position >= k;
    const int chosen = choose_pivot(group, is_candidate, magnitude(row[0]), position);
    const int its_position = group.from(chosen, position);
    if (position == k) position = its_position;
    if (lane == k) source = chosen, swapped_with = its_position;
    __syncwarp();
    if (lane == chosen) {
      position = k;
#pragma unroll
      for (int j = 0; j < Lanes; j += kWidth) {
        if (j < n - k) pivot_row[j / kWidth] = {row[j], row[j + 1], row[j + 2], row[j + 3]};
      }
    }
    __syncwarp();
    const T pivot = pivot_row[0].elements[0];
    if (is_zero(pivot) && info == 0) info = k + 1;
    const bool is_below = is_candidate && lane != chosen && !is_zero(pivot);
    const T factor = is_below ? row[0] / pivot : T(0);
    if (is_candidate) factors(lane, k) = is_below ? factor : row[0];
#pragma unroll
    for (int j = 0; j < Lanes; j += kWidth) {
      if (j >= n - k) break;
      const Piece piece = pivot_row[j / kWidth];
#pragma unroll
      for (int i = j == 0 ? 1 : 0; i < kWidth; ++i)
        row[j + i - 1] = subtract_product(row[j + i], factor, piece.elements[i]);
    }
  }
  __syncwarp();

  const auto element = [&](int column) { return factors(source, column); };
  if (group.may_store()) {
    group.for_each(n, n, [&](int i, int j) { a(i, j) = element(j); });
    if (lane < n) group.operand<int>(job.vector)(lane, 0) = swapped_with + 1;
  }
  group.report(info);
  if (job.right_sides == 0) return;
  const OperandView<T> b = group.operand<T>(job.b, job.ldb);
  const T inverse = T(1) / (lane < n ? element(lane) : T(1));
  for (int j = 0; j < job.right_sides; ++j) {
    T x = lane < n ? b(source, j) : T(0);
    x = substitute<Triangle::lower>(group, n, x, RealPart<T>(1), element);
    x = substitute<Triangle::upper>(group, n, x, inverse, element);
    __syncwarp();
    if (lane < n && info == 0 && group.may_store()) b(lane, j) = x;
  }
}

}  // namespace sluice::linalg::cuda
