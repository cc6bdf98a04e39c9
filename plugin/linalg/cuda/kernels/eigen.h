// The Hermitian eigenproblem. Reflectors make the matrix tridiagonal and real, and the QL algorithm
// with Wilkinson's shift then makes it diagonal. A group may have fewer lanes than rows.
#pragma once

#include "linalg/cuda/kernels/householder.h"

namespace sluice::linalg::cuda {

/// A real symmetric tridiagonal matrix whose largest elements are near 1. Only one lane works on
/// it.
template <class R>
struct Tridiagonal {
  /// The end of the part from `first` on that has no negligible element beside the diagonal.
  __device__ int split(int first) const {
    constexpr R kEpsilon = Limits<R>::kEpsilon;
    int last = first;
    while (last < order - 1 &&
           fabs(beside[last]) >
               kEpsilon * (fabs(diagonal[last]) + fabs(diagonal[last + 1]) + kEpsilon)) {
      ++last;
    }
    beside[last] = 0;
    return last;
  }

  /// One step on the rows from `first` to `last`, whose rotations it keeps.
  __device__ void sweep(int first, int last) const {
    const R gap = (diagonal[first + 1] - diagonal[first]) / (2 * beside[first]);
    const R half_root = fabs(gap) < 1 / Limits<R>::kEpsilon ? sqrt(gap * gap + 1) : fabs(gap);
    const R shift = diagonal[first] - beside[first] / (gap + copysign(half_root, gap));
    R kept = diagonal[last] - shift;  // The rotation moves the bulge into this element.
    R cosine = 1;
    R sine = 1;
    R moved = 0;  // What the last rotation has taken from the diagonal element above it.
    R lower = diagonal[last];
    for (int i = last - 1; i >= first; --i) {
      const R upper = diagonal[i];
      const R coupling = cosine * beside[i];
      const R length = choose_rotation(kept, sine * beside[i], cosine, sine);
      beside[i + 1] = length;
      lower -= moved;
      const R turn = (upper - lower) * sine + 2 * cosine * coupling;
      moved = sine * turn;
      kept = cosine * turn - coupling;
      diagonal[i + 1] = lower + moved;
      lower = upper;
      cosines[i] = cosine;
      sines[i] = sine;
    }
    diagonal[first] = lower - moved;
    beside[first] = kept;
    beside[last] = 0;
  }

  /// Returns the length of (x, y).
  static __device__ R choose_rotation(R x, R y, R& cosine, R& sine) {
    R unit = 1;
    if (x * x + y * y < Limits<R>::kLeastSum) {
      unit = y == 0 && x == 0 ? 0 : 1 / Limits<R>::kEnlarge;
      x = unit == 0 ? 1 : x * Limits<R>::kEnlarge;
      y *= Limits<R>::kEnlarge;
    }
    const R squares = x * x + y * y;
    R inverse = rsqrt(squares);
    // The error of the instruction for single precision would add up over the rotations.
    if (std::is_same_v<R, float>) inverse += inverse / 2 * fma(-squares * inverse, inverse, R{1});
    cosine = x * inverse;
    sine = y * inverse;
    return squares * inverse * unit;
  }

  int order;
  R* diagonal;
  R* beside;
  R* cosines;
  R* sines;
};

/// Multiplies the matrix by a power of two that brings its largest elements near 1, and returns the
/// inverse of that. If an element is not finite, it returns NaN and leaves zeros.
template <class T>
__device__ RealPart<T> normalise(const Group& group, View<T> a, int n) {
  using R = RealPart<T>;
  R largest = 0;
  group.for_each(n, n, [&](int i, int j) {
    const R size = magnitude(a(i, j) * R{0.5});
    largest = isnan(size) ? R{INFINITY} : max(largest, size);
  });
  largest = group.largest(largest);
  constexpr int kMost = Limits<R>::kMostExponent;
  const int exponent = max(min(ilogb(largest), kMost), -kMost);
  const R scale = ldexp(R{1}, -exponent);
  group.for_each(n, n, [&](int i, int j) { a(i, j) = isinf(largest) ? T(0) : a(i, j) * scale; });
  __syncwarp();
  return isinf(largest) ? R{NAN} : ldexp(R{1}, exponent);
}

/// Leaves each reflector below the diagonal of its column, and its tau to the right of it.
template <class T>
__device__ void make_tridiagonal(const Group& group, View<T> a,
                                 const Tridiagonal<RealPart<T>>& result, T* w) {
  const int n = result.order;
  for (int k = 0; k < n; ++k) {
    if (group.lane == 0) result.diagonal[k] = real(a(k, k));
    const int length = n - k - 1;
    if (length == 0) break;
    T* const v = &a(k + 1, k);
    const View<T> rest = a.from(k + 1, k + 1);
    const Reflector<T> h = make_reflector(group, v, length);
    if (group.lane == 0) result.beside[k] = h.beta, a(k, k + 1) = h.tau;

    // H^H A H is A - v w^H - w v^H, where p is tau A v, and w is p - tau (p^H v) v / 2.
    T overlap(0);
    for (int i = group.lane; i < length; i += group.size) {
      T sum(0);
#pragma unroll 4
      for (int j = 0; j < length; ++j) sum = add_product(sum, rest(i, j), v[j]);
      w[i] = h.tau * sum;
      overlap = add_product(overlap, conjugate(w[i]), v[i]);
    }
    group.sum(overlap);
    const T half = h.tau * overlap * RealPart<T>(0.5);
    for (int i = group.lane; i < length; i += group.size) w[i] = subtract_product(w[i], half, v[i]);
    __syncwarp();
    for (int i = group.lane; i < length; i += group.size) {
      const T own_v = v[i];
      const T own_w = w[i];
#pragma unroll 4
      for (int j = 0; j < length; ++j) {
        rest(i, j) = subtract_product(subtract_product(rest(i, j), own_v, conjugate(w[j])), own_w,
                                      conjugate(v[j]));
      }
    }
    __syncwarp();
  }
}

/// Replaces the reflectors by their product, from the last one backwards.
template <class T>
__device__ void multiply_reflectors(const Group& group, View<T> a, int n) {
  for (int k = n - 1; k >= 0; --k) {
    for (int i = k + group.lane; i < n; i += group.size) a(i, k) = a(k, i) = T(i == k ? 1 : 0);
    __syncwarp();
    if (k > 0) reflect(group, &a(k, k - 1), a(k - 1, k), a.from(k, k), n - k, n - k);
  }
}

/// Returns LAPACK's info. Each turn makes one sweep of each problem of the warp that needs one.
template <class T>
__device__ int make_diagonal(const Group& group, const Tridiagonal<RealPart<T>>& matrix,
                             View<T> vectors, bool wants_vectors) {
  constexpr int kMostSweepsForEachValue = 30;
  const int n = matrix.order;
  int first = 0;
  for (int sweeps = 0; sweeps < kMostSweepsForEachValue * n; ++sweeps) {
    int last = first;
    if (group.lane == 0) {
      while (first < n - 1 && (last = matrix.split(first)) == first) ++first;
      if (first < last) matrix.sweep(first, last);
    }
    __syncwarp();
    if (!__any_sync(kAllLanes, first < last)) break;
    first = group.from(0, first);
    last = group.from(0, last);
    for (int row = group.lane; wants_vectors && first < last && row < n; row += group.size) {
      T right = vectors(row, last);
#pragma unroll 4
      for (int i = last - 1; i >= first; --i) {
        const T left = vectors(row, i);
        const RealPart<T> cosine = matrix.cosines[i];
        const RealPart<T> sine = matrix.sines[i];
        vectors(row, i + 1) = left * sine + right * cosine;
        right = left * cosine - right * sine;
      }
      vectors(row, first) = right;
    }
    __syncwarp();
  }
  return n - 1 - group.from(0, first);
}

template <class T>
__device__ void solve_eigenproblem(const SmallProblems& job) {
  using R = RealPart<T>;
  const Group group(job, job.lanes);
  const int n = job.rows;
  const View<T> a{group.shared<T>(), job.pitch};
  R* const reals = reinterpret_cast<R*>(&a(0, n));
  const Tridiagonal<R> matrix{n, reals, reals + n, reals + 2 * n, reals + 3 * n};
  load_hermitian(job, group, a);
  const R unit = normalise(group, a, n);
  // The rotations' memory is free before and after they are used.
  make_tridiagonal(group, a, matrix, reinterpret_cast<T*>(matrix.cosines));
  __syncwarp();
  if (job.wants_vectors) multiply_reflectors(group, a, n);
  const int info = make_diagonal(group, matrix, a, job.wants_vectors);

  int* const ranks = reinterpret_cast<int*>(matrix.cosines);
  const OperandView<R> values = group.operand<R>(job.vector);
  for (int i = group.lane; i < n; i += group.size) {
    const R own = matrix.diagonal[i];
    int rank = 0;
    for (int j = 0; j < n; ++j)
      rank += matrix.diagonal[j] < own || (matrix.diagonal[j] == own && j < i) ? 1 : 0;
    ranks[i] = rank;
    if (group.may_store()) values(rank, 0) = own * unit;
  }
  __syncwarp();
  if (job.wants_vectors && group.may_store()) {
    const OperandView<T> vectors = group.operand<T>(job.a, job.lda);
    group.for_each(n, n, [&](int i, int j) { vectors(i, ranks[j]) = a(i, j); });
  }
  group.report(isnan(unit) ? 1 : info);
}

}  // namespace sluice::linalg::cuda
