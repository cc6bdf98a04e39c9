// Batches of small problems, which a GPU solves with Sluice's own kernels: orders on both sides of
// each size of a group of lanes, counts that leave a warp partly idle, and hard matrices.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// BUILD: %plain_cxx -DCOMPLEX %s -o %t.complex
// RUN: env SLUICE_SHUFFLE=1 %run %t %if simulated %{ few %}
// RUN: %run %t.complex %if simulated %{ few %}
#include "matrices.h"

using sluice::Queue;

namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

template <class T>
Matrix rounded(const Matrix& a) {
  return Matrix::of(a.rows, a.columns, [&](int i, int j) { return Value(T(a(i, j))); });
}

/// The norms in the checks must not overflow, so results are scaled back before them.
template <class T>
double extreme_scale(int sign) {
  return std::ldexp(1, sign * std::numeric_limits<Real<T>>::max_exponent * 3 / 4);
}

Matrix hilbert(int rows, int columns) {
  return Matrix::of(rows, columns, [](int i, int j) { return 1.0 / (1 + i + j); });
}

/// Each column is much smaller than the one before.
Matrix graded(int rows, int columns) {
  const Matrix plain = noise(rows, columns);
  return Matrix::of(rows, columns,
                    [&](int i, int j) { return plain(i, j) * std::ldexp(1, -40 * j / columns); });
}

/// Problems of one shape. Two of them are given to the device near the ends of the range.
template <class T>
struct Problems {
  explicit Problems(const std::vector<Matrix>& given) {
    for (const Matrix& each : given) matrices.push_back(rounded<T>(each));
    matrices.insert(matrices.end(), 2, matrices[0]);
    scales.assign(given.size(), 1);
    scales.insert(scales.end(), {extreme_scale<T>(1), extreme_scale<T>(-1)});
    count = int(matrices.size());
  }

  [[nodiscard]] std::vector<Matrix> scaled(std::vector<Matrix> all) const {
    for (int k = 0; k < count; ++k) all[k] = scales[k] * all[k];
    return all;
  }
  [[nodiscard]] std::vector<Matrix> for_device(char uplo) const {
    std::vector<Matrix> all = scaled(matrices);
    for (Matrix& each : all) each = each.triangle(uplo, kNaN);
    return all;
  }

  std::vector<Matrix> matrices;
  std::vector<double> scales;
  int count = 0;
};

template <class T>
void general_systems(Queue& queue, int n) {
  const Matrix reversal = Matrix::of(n, n, [&](int i, int j) { return i + j == n - 1; });
  const Problems<T> all({noise(n, n), graded(n, n), reversal});
  const auto b = several(all.count, [&] { return noise(n, 2); });
  const OnDevice<T> da(all.scaled(all.matrices)), db(all.scaled(b));
  const OnDevice<int> pivots(std::vector(all.count, Matrix(n, 1)));
  queue.gesv_strided_batched(n, 2, da.at(), da.ld, da.stride, pivots.at(), pivots.stride, db.at(),
                             db.ld, db.stride, nullptr, all.count);
  queue.synchronize();
  for (int k = 0; k < all.count; ++k) {
    Matrix a = all.matrices[k];
    const Matrix x = db.read(k), lu = da.read(k), swaps = pivots.read(k);
    expect_close<T>(a * x, b[k], a.norm() * x.norm());
    for (int i = 0; i < n; ++i) {
      const int other = int(std::real(swaps(i, 0))) - 1;
      EXPECT(other >= i && other < n);
      for (int j = 0; j < n; ++j) std::swap(a(i, j), a(other, j));
    }
    const Matrix lower = lu.triangle('L').with_unit_diagonal();
    expect_close<T>(lower * (1 / all.scales[k] * lu.triangle('U')), a);
    // A complex pivot is chosen by the sum of its parts.
    for (const Value factor : lower.values) EXPECT(std::abs(factor) <= (kIsComplex ? 1.42 : 1));
  }
}

// The first step swaps rows 1 and 3. Rows 2 and 3 then tie, and row 2 has to win.
template <class T>
void tied_pivots(Queue& queue) {
  Matrix a(3, 3);
  a.values = {0, 0, 2, 1, 1, 0, 1, 2, 0};
  const OnDevice<T> da(std::vector(2, a));
  const OnDevice<int> pivots(std::vector(2, Matrix(3, 1)));
  queue.getrf_strided_batched(3, 3, da.at(), da.ld, da.stride, pivots.at(), pivots.stride, nullptr,
                              2);
  queue.synchronize();
  EXPECT(pivots.read(1).values == std::vector<Value>({3, 2, 3}));
}

template <class T>
void definite_systems(Queue& queue, int n, char uplo) {
  const double least = 100 * std::numeric_limits<Real<T>>::epsilon();
  const Problems<T> all({positive_definite(n), hilbert(n, n) + least * identity(n, n)});
  const auto b = several(all.count, [&] { return noise(n, 2); });
  const OnDevice<T> da(all.for_device(uplo)), db(all.scaled(b));
  {
    const Hold hold(queue);
    for (int k = 0; k < all.count; ++k) queue.posv(uplo, n, 2, da.at(k), da.ld, db.at(k), db.ld);
  }
  queue.synchronize();
  for (int k = 0; k < all.count; ++k) {
    const Matrix& a = all.matrices[k];
    const Matrix x = db.read(k), factor = 1 / std::sqrt(all.scales[k]) * da.read(k).triangle(uplo);
    expect_close<T>(a * x, b[k], a.norm() * x.norm());
    expect_close<T>(uplo == 'L' ? factor * factor.op() : factor.op() * factor, a);
    EXPECT(n == 1 || std::isnan(da.read(k).norm()));
  }
}

/// The first columns of geqrf's Q.
Matrix product_of_reflectors(const Matrix& reflectors, const Matrix& taus) {
  Matrix q = identity(reflectors.rows, reflectors.columns);
  for (int k = reflectors.columns; k-- > 0;) {
    const Matrix v =
        Matrix::of(q.rows, 1, [&](int i, int) { return i > k ? reflectors(i, k) : i == k; });
    q = q + -taus(k, 0) * (v * (v.op() * q));
  }
  return q;
}

template <class T>
void least_squares(Queue& queue, int m, int n) {
  const Problems<T> all({well_conditioned(m, n), graded(m, n), identity(m, n)});
  const auto b = several(all.count, [&] { return noise(m, 2); });
  const OnDevice<T> da(all.scaled(all.matrices)), db(all.scaled(b)),
      factors(all.scaled(all.matrices)), taus(std::vector(all.count, Matrix(n, 1)));
  {
    const Hold hold(queue);
    for (int k = 0; k < all.count; ++k) {
      queue.gels('N', m, n, 2, da.at(k), da.ld, db.at(k), db.ld);
      queue.geqrf(m, n, factors.at(k), factors.ld, taus.at(k));
    }
  }
  queue.synchronize();
  for (int k = 0; k < all.count; ++k) {
    const Matrix& a = all.matrices[k];
    const Matrix x = db.read(k).corner(n, 2);
    expect_close<T>(a.op() * (a * x), a.op() * b[k],
                    a.norm() * (a.norm() * x.norm() + b[k].norm()));
    const Matrix q = product_of_reflectors(factors.read(k), taus.read(k));
    expect_close<T>(q.op() * q, identity(n, n));
    expect_close<T>(q * (1 / all.scales[k] * factors.read(k).corner(n, n).triangle('U')), a);
  }
}

template <class T>
void eigenproblems(Queue& queue, int n, char uplo) {
  const Matrix half = noise(n, n), steep = graded(n, n);
  // Its largest eigenvalues come in very close pairs.
  const Matrix wilkinson = Matrix::of(n, n, [&](int i, int j) {
    return i == j ? std::abs(i - (n - 1) / 2.0) : std::abs(i - j) == 1;
  });
  const Problems<T> all({half + half.op(), hilbert(n, n), wilkinson, steep.op() * steep,
                         Matrix(n, n, 1), Matrix(n, n), identity(n, n)});
  const OnDevice<T> vectors(all.for_device(uplo)), spoilt(all.for_device(uplo));
  const std::vector room(all.count, Matrix(n, 1));
  const OnDevice<Real<T>> values(room), only_values(room);
  queue.heev_strided_batched('V', uplo, n, vectors.at(), vectors.ld, vectors.stride, values.at(),
                             values.stride, nullptr, all.count);
  queue.heev_strided_batched('N', uplo, n, spoilt.at(), spoilt.ld, spoilt.stride, only_values.at(),
                             only_values.stride, nullptr, all.count);
  queue.synchronize();
  for (int k = 0; k < all.count; ++k) {
    const Matrix z = vectors.read(k), w = 1 / all.scales[k] * values.read(k);
    expect_close<T>(z.op() * z, identity(n, n));
    expect_close<T>(z * diagonal(w) * z.op(), all.matrices[k]);
    expect_close<T>(1 / all.scales[k] * only_values.read(k), w);
    EXPECT(std::ranges::is_sorted(w.values, {}, [](Value each) { return std::real(each); }));
  }
}

// In a large batch, eigenproblems get fewer lanes, and Sluice's kernels take many right sides too.
template <class T>
void many_alike(Queue& queue, int n) {
  constexpr int kCount = 2051;
  const Matrix a = positive_definite(n), b = noise(n, n);
  const std::vector all_a(kCount, a);
  const OnDevice<T> vectors(all_a), factors(all_a), db(std::vector(kCount, b));
  const OnDevice<Real<T>> values(std::vector(kCount, Matrix(n, 1)));
  const OnDevice<int> pivots(std::vector(kCount, Matrix(n, 1)));
  queue.heev_strided_batched('V', 'U', n, vectors.at(), vectors.ld, vectors.stride, values.at(),
                             values.stride, nullptr, kCount);
  queue.gesv_strided_batched(n, n, factors.at(), factors.ld, factors.stride, pivots.at(),
                             pivots.stride, db.at(), db.ld, db.stride, nullptr, kCount);
  queue.synchronize();
  for (const int k : {0, 1, 1000, kCount - 1}) {
    const Matrix z = vectors.read(k);
    expect_close<T>(z.op() * z, identity(n, n));
    expect_close<T>(z * diagonal(values.read(k)) * z.op(), a);
    expect_close<T>(a * db.read(k), b);
  }
}

template <class T>
void solve_all(Queue& queue, const std::vector<int>& orders) {
  tied_pivots<T>(queue);
  for (const int n : orders) {
    const char uplo = n % 3 == 0 ? 'U' : 'L';
    general_systems<T>(queue, n);
    definite_systems<T>(queue, n, uplo);
    least_squares<T>(queue, n, n);
    least_squares<T>(queue, 3 * n + 2, (n + 1) / 2);
    eigenproblems<T>(queue, n, uplo);
  }
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  Queue queue(0);
  if (argc > 1) {  // Kernels are slow to interpret.
    solve_all<Number<float>>(queue, {1, 3, 9});
    solve_all<Number<double>>(queue, {2, 8, 17});
    return 0;
  }
  const std::vector orders{1, 2, 3, 4, 5, 8, 9, 15, 16, 17, 21, 31, 32};
  solve_all<Number<float>>(queue, orders);
  solve_all<Number<double>>(queue, orders);
  for (const int n : {3, 12, 21, 32}) many_alike<Number<double>>(queue, n);
  many_alike<Number<float>>(queue, 32);
  least_squares<Number<float>>(queue, 128, 16);
  least_squares<Number<double>>(queue, 128, 16);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
