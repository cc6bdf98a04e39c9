// Householder reflectors H = I - tau v v^H, with LAPACK's signs. The lanes of a group take turns at
// the rows.
#pragma once

#include <utility>

#include "linalg/cuda/kernels/group.h"

namespace sluice::linalg::cuda {

template <class T>
struct Reflector {
  T tau;
  RealPart<T> beta;
};

/// Replaces the vector x by v, whose first element is 1, so that H^H x is beta followed by zeros.
template <class T>
__device__ Reflector<T> make_reflector(const Group& group, T* x, int length) {
  using R = RealPart<T>;
  const T first = x[0];
  R scale = 1;
  const auto sum_behind_first = [&] {
    R sum = 0;
    for (int i = group.lane + 1; i < length; i += group.size) sum += squared_modulus(x[i] * scale);
    group.sum(sum);
    return sum;
  };
  R rest = sum_behind_first();
  const R whole = rest + squared_modulus(first);
  if (whole < Limits<R>::kLeastSum) scale = Limits<R>::kEnlarge;
  if (whole > Limits<R>::kMost) scale = Limits<R>::kShrink;
  if (__any_sync(kAllLanes, scale != 1)) rest = sum_behind_first();
  __syncwarp();

  Reflector<T> made{T(0), real(first)};
  if (rest != 0 || imaginary(first) != 0) {
    const T alpha = first * scale;
    const R beta = -copysign(sqrt(rest + squared_modulus(alpha)), real(alpha));
    const T inverse = T(1) / (alpha - T(beta));
    for (int i = group.lane + 1; i < length; i += group.size) x[i] = x[i] * scale * inverse;
    made = {(T(beta) - alpha) * (1 / beta), scale == 1 ? beta : beta / scale};
  }
  if (group.lane == 0) x[0] = T(1);
  __syncwarp();
  return made;
}

/// Several columns at once share the loads of v, and their sums overlap.
template <class T, int... Column>
__device__ void reflect_columns(const Group& group, const T* v, T tau, View<T> c, int rows,
                                std::integer_sequence<int, Column...> /*columns*/) {
  T sums[] = {T(0 * Column)...};
  for (int i = group.lane; i < rows; i += group.size) {
    const T weight = conjugate(v[i]);
    ((sums[Column] = add_product(sums[Column], weight, c(i, Column))), ...);
  }
  group.sum(sums[Column]...);
  ((sums[Column] = tau * sums[Column]), ...);
  for (int i = group.lane; i < rows; i += group.size) {
    const T weight = v[i];
    const T changed[] = {subtract_product(c(i, Column), weight, sums[Column])...};
    ((c(i, Column) = changed[Column]), ...);
  }
}

/// Replaces c by H c.
template <class T>
__device__ void reflect(const Group& group, const T* v, T tau, View<T> c, int rows, int columns) {
  constexpr int kAtOnce = 4;
  int j = 0;
  for (; j + kAtOnce <= columns; j += kAtOnce)
    reflect_columns(group, v, tau, c.from(0, j), rows, std::make_integer_sequence<int, kAtOnce>());
  for (; j < columns; ++j)
    reflect_columns(group, v, tau, c.from(0, j), rows, std::integer_sequence<int, 0>());
  __syncwarp();
}

}  // namespace sluice::linalg::cuda
