// Matrices for the tests of linear algebra, with plain loops to check results by. They are
// complex if COMPLEX is defined.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <sluice/queue.hpp>
#include <source_location>
#include <vector>

#include "test.h"

using Where = std::source_location;

#ifdef COMPLEX
template <class Real>
using Number = std::complex<Real>;
inline constexpr Number<double> kImaginary{0, 1};
inline Number<double> conjugate(Number<double> value) { return std::conj(value); }
#else
template <class Real>
using Number = Real;
inline constexpr double kImaginary = 0;
inline double conjugate(double value) { return value; }
#endif

using Value = Number<double>;
inline constexpr bool kIsComplex = !std::is_same_v<Value, double>;
template <class T>
using Real = std::conditional_t<std::is_same_v<T, Number<float>>, float, double>;

/// On the host, by columns.
struct Matrix {
  Matrix(int row_count, int column_count, Value value = 0)
      : rows(row_count), columns(column_count), values(std::size_t(rows) * columns, value) {}

  Value& operator()(int row, int column) { return values[row + std::size_t(column) * rows]; }
  Value operator()(int row, int column) const { return values[row + std::size_t(column) * rows]; }

  template <class Element>
  static Matrix of(int rows, int columns, const Element& element) {
    Matrix made(rows, columns);
    for (int j = 0; j < columns; ++j) {
      for (int i = 0; i < rows; ++i) made(i, j) = element(i, j);
    }
    return made;
  }

  [[nodiscard]] Matrix op(char trans = 'C') const {
    if (trans == 'N') return *this;
    return of(columns, rows, [&](int i, int j) {
      return trans == 'C' ? conjugate((*this)(j, i)) : (*this)(j, i);
    });
  }

  [[nodiscard]] Matrix corner(int row_count, int column_count) const {
    return of(row_count, column_count, *this);
  }

  /// With `rest` in the other.
  [[nodiscard]] Matrix triangle(char uplo, Value rest = 0) const {
    return of(rows, columns,
              [&](int i, int j) { return (uplo == 'L' ? i >= j : i <= j) ? (*this)(i, j) : rest; });
  }

  [[nodiscard]] Matrix with_unit_diagonal() const {
    return of(rows, columns, [&](int i, int j) { return i == j ? 1 : (*this)(i, j); });
  }

  [[nodiscard]] double norm() const {
    double sum = 0;
    for (const Value value : values) sum += std::norm(value);
    return std::sqrt(sum);
  }

  bool operator==(const Matrix&) const = default;

  int rows;
  int columns;
  std::vector<Value> values;
};

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  EXPECT(a.columns == b.rows);
  Matrix product(a.rows, b.columns);
  for (int j = 0; j < b.columns; ++j) {
    for (int k = 0; k < a.columns; ++k) {
      for (int i = 0; i < a.rows; ++i) product(i, j) += a(i, k) * b(k, j);
    }
  }
  return product;
}

inline Matrix operator*(Value factor, Matrix a) {
  for (Value& value : a.values) value *= factor;
  return a;
}

inline Matrix operator+(const Matrix& a, const Matrix& b) {
  EXPECT(a.rows == b.rows && a.columns == b.columns);
  return Matrix::of(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}

inline Matrix identity(int rows, int columns) { return Matrix(rows, columns).with_unit_diagonal(); }

inline Matrix diagonal(const Matrix& values) {
  return Matrix::of(values.rows, values.rows,
                    [&](int i, int j) { return i == j ? values(i, 0) : 0; });
}

/// Exact in both precisions.
inline Matrix noise(int rows, int columns) {
  static thread_local std::mt19937 random;
  const auto part = [] { return double(random() % 2048) / 1024 - 1; };
  return Matrix::of(rows, columns, [&](int, int) {
    const double real = part();
    return kIsComplex ? real + part() * kImaginary : real;
  });
}

inline Matrix well_conditioned(int rows, int columns) {
  return noise(rows, columns) + (std::min(rows, columns) + 2) * identity(rows, columns);
}

inline Matrix positive_definite(int order) {
  const Matrix half = well_conditioned(order, order);
  return half + half.op();
}

/// The measure and the threshold of LAPACK's own tests: the residual, relative to the norm of the
/// data, to its size and to the precision, is below 30.
template <class T>
void expect_close(const Matrix& found, const Matrix& wanted, double scale = 0,
                  Where where = Where::current()) {
  const double allowed = 30 * std::max({wanted.rows, wanted.columns, 1}) *
                         std::numeric_limits<Real<T>>::epsilon() * std::max(wanted.norm(), scale);
  const double residual = (found + -1 * wanted).norm();
  if (!(residual <= allowed))
    fprintf(stderr, "%s: residual %g, allowed %g\n", where.function_name(), residual, allowed);
  expect(residual <= allowed, int(where.line()), "a small residual");
}

/// The residual of a least-squares solution is orthogonal to the columns.
template <class T>
void expect_least_squares(const Matrix& a, const Matrix& x, const Matrix& b,
                          Where where = Where::current()) {
  expect_close<T>(a.op() * (a * x), a.op() * b, a.norm() * b.norm(), where);
}

/// Matrices of one shape in device memory, with gaps after each column and each matrix that no call
/// may change.
template <class T>
class OnDevice {
 public:
  explicit OnDevice(const Matrix& matrix, int gap = 3) : OnDevice(std::vector{matrix}, gap) {}

  explicit OnDevice(const std::vector<Matrix>& matrices, int gap = 3)
      : ld(std::max(matrices[0].rows + gap, 1)),
        stride(std::ptrdiff_t(ld) * matrices[0].columns + gap),
        rows_(matrices[0].rows),
        columns_(matrices[0].columns),
        data_(static_cast<T*>(omp_target_alloc((stride * matrices.size() + 1) * sizeof(T), 0))) {
    std::vector<T> all(stride * matrices.size() + 1, kUntouched);
    for (std::size_t k = 0; k < matrices.size(); ++k) {
      for (int j = 0; j < columns_; ++j) {
        for (int i = 0; i < rows_; ++i)
          all[k * stride + i + std::size_t(j) * ld] = narrow(matrices[k](i, j));
      }
    }
    EXPECT(data_ && !omp_target_memcpy(data_, all.data(), all.size() * sizeof(T), 0, 0, 0,
                                       omp_get_initial_device()));
  }

  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { omp_target_free(data_, 0); }

  [[nodiscard]] T* at(int index = 0) const { return data_ + index * stride; }

  [[nodiscard]] Matrix read(int index = 0) const {
    std::vector<T> all(stride + 1);
    EXPECT(!omp_target_memcpy(all.data(), at(index), all.size() * sizeof(T), 0, 0,
                              omp_get_initial_device(), 0));
    for (std::ptrdiff_t i = 0; i < stride; ++i) {
      if (i % ld >= rows_ || i / ld >= columns_) EXPECT(all[i] == kUntouched);
    }
    return Matrix::of(rows_, columns_,
                      [&](int i, int j) { return Value(all[i + std::size_t(j) * ld]); });
  }

  const int ld;
  const std::ptrdiff_t stride;

 private:
  static constexpr T kUntouched = -777;

  static T narrow(Value value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return T(std::real(value));
    } else {
      return T(value);
    }
  }

  const int rows_;
  const int columns_;
  T* const data_;
};

template <class Make>
std::vector<Matrix> several(int count, const Make& make) {
  std::vector<Matrix> all;
  std::generate_n(std::back_inserter(all), count, make);
  return all;
}

/// Keeps a queue from going on while it lives, so that the calls behind it are all there together.
class Hold {
 public:
  explicit Hold(sluice::Queue& queue) : flags_(new int[2]{}) {
    queue.call(
        [](void* /*interop*/, void* data) {
          int* const flags = static_cast<int*>(data);
          __atomic_store_n(&flags[0], 1, __ATOMIC_RELEASE);
          EXPECT(await_flag(&flags[1], 1));
          delete[] flags;
        },
        flags_);
    EXPECT(await_flag(&flags_[0], 1));
  }

  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() { __atomic_store_n(&flags_[1], 1, __ATOMIC_RELEASE); }

 private:
  int* const flags_;
};
