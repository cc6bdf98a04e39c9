// Real and complex elements in kernels, with one name for each operation on either kind.
#pragma once

#include <type_traits>

namespace sluice::linalg::cuda {

template <class R>
struct alignas(2 * sizeof(R)) Complex {
  Complex() = default;
  __device__ Complex(R real_part, R imaginary_part = 0)
      : real(real_part), imaginary(imaginary_part) {}

  friend __device__ Complex operator+(Complex a, Complex b) {
    return {a.real + b.real, a.imaginary + b.imaginary};
  }
  friend __device__ Complex operator-(Complex a, Complex b) {
    return {a.real - b.real, a.imaginary - b.imaginary};
  }
  friend __device__ Complex operator*(Complex a, R b) { return {a.real * b, a.imaginary * b}; }
  friend __device__ Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
  }
  /// Smith's method, which squares nothing and so does not overflow early.
  friend __device__ Complex operator/(Complex a, Complex b) {
    const bool is_flat = fabs(b.real) >= fabs(b.imaginary);
    const R slope = (is_flat ? b.imaginary : b.real) / (is_flat ? b.real : b.imaginary);
    const Complex turn = is_flat ? Complex(1, -slope) : Complex(slope, -1);
    const Complex dividend = a * turn;
    const R divisor = (b * turn).real;
    return {dividend.real / divisor, dividend.imaginary / divisor};
  }

  R real;
  R imaginary;
};

template <class T>
struct RealOf {
  using Type = T;
};
template <class R>
struct RealOf<Complex<R>> {
  using Type = R;
};
template <class T>
using RealPart = typename RealOf<T>::Type;
template <class T>
inline constexpr bool kIsReal = std::is_same_v<T, RealPart<T>>;

template <class T>
__device__ RealPart<T> real(T a) {
  if constexpr (kIsReal<T>) {
    return a;
  } else {
    return a.real;
  }
}

template <class T>
__device__ RealPart<T> imaginary([[maybe_unused]] T a) {
  if constexpr (kIsReal<T>) {
    return 0;
  } else {
    return a.imaginary;
  }
}

template <class T>
__device__ T conjugate(T a) {
  if constexpr (!kIsReal<T>) a.imaginary = -a.imaginary;
  return a;
}

template <class T>
__device__ bool is_zero(T a) {
  return real(a) == 0 && imaginary(a) == 0;
}

/// The measure by which LAPACK chooses pivots.
template <class T>
__device__ RealPart<T> magnitude(T a) {
  return kIsReal<T> ? fabs(real(a)) : fabs(real(a)) + fabs(imaginary(a));
}

template <class T>
__device__ RealPart<T> squared_modulus(T a) {
  return real(a * conjugate(a));
}

/// `sum + a * b`, in an order that needs nothing but fused multiply-adds.
template <class T>
__device__ T add_product(T sum, T a, T b) {
  if constexpr (kIsReal<T>) {
    return fma(a, b, sum);
  } else {
    return {fma(-a.imaginary, b.imaginary, fma(a.real, b.real, sum.real)),
            fma(a.imaginary, b.real, fma(a.real, b.imaginary, sum.imaginary))};
  }
}

template <class T>
__device__ T subtract_product(T sum, T a, T b) {
  return add_product(sum, a * RealPart<T>(-1), b);
}

/// A sum of squares outside of `kLeastSum` to `kMost` may have lost terms. Its terms then lose
/// nothing if they are first multiplied by `kEnlarge` or by `kShrink`.
template <class R>
struct Limits;
template <>
struct Limits<float> {
  static constexpr float kEpsilon = 0x1p-24F;
  static constexpr float kMost = 0x1.fffffep127F;
  static constexpr int kMostExponent = 126;  // Of a power of two whose inverse is normal too.
  static constexpr float kLeastSum = 0x1p-70F;
  static constexpr float kEnlarge = 0x1p90F;
  static constexpr float kShrink = 0x1p-72F;
};
template <>
struct Limits<double> {
  static constexpr double kEpsilon = 0x1p-53;
  static constexpr double kMost = 0x1.fffffffffffffp1023;
  static constexpr int kMostExponent = 1022;
  static constexpr double kLeastSum = 0x1p-900;
  static constexpr double kEnlarge = 0x1p700;
  static constexpr double kShrink = 0x1p-600;
};

}  // namespace sluice::linalg::cuda
