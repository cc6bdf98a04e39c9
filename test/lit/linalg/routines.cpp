// Every routine, in all four precisions and with every option, by its residual. Leading dimensions
// exceed the sizes, and what a routine is not to read holds NaN.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// BUILD: %plain_cxx -DCOMPLEX %s -o %t.complex
// RUN: %if !simulated %{ %run %t && %run %t.complex %}
// RUN: %if cuda-driver %{ env SLUICE_SMALL_KERNELS=0 %run %t %}
// RUN: %if cuda-driver %{ env SLUICE_SMALL_KERNELS=0 %run %t.complex %}
#include <string_view>

#include "matrices.h"

using sluice::Queue;
using namespace std::literals;

namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// The factors alpha and beta. The real parts alone would hide a lost or conjugated imaginary part.
const Value kAlpha = 2.0 + kImaginary, kBeta = -0.5 - 3.0 * kImaginary;
// The letters of the routines that have a transpose for real matrices, and only its conjugate for
// complex ones.
constexpr std::string_view kWithAdjoint = kIsComplex ? "NC" : "NT";

struct Size {
  int m, n;
};

bool is_nan_outside(const Matrix& a, char uplo) {
  const Matrix other = a.triangle(uplo == 'L' ? 'U' : 'L', kNaN);
  return std::ranges::count_if(other.values,
                               [](Value value) { return !std::isnan(std::real(value)); }) == a.rows;
}

bool is_ascending(const Matrix& values) {
  return std::ranges::is_sorted(values.values, {}, [](Value value) { return std::real(value); });
}

std::vector<Matrix> triangles(std::vector<Matrix> matrices, char uplo) {
  for (Matrix& each : matrices) each = each.triangle(uplo, kNaN);
  return matrices;
}

template <class T>
void gemm(Queue& queue, int m, int n) {
  const int k = m + 2;
  for (const char transa : "NTC"sv) {
    for (const char transb : "NTC"sv) {
      const Matrix a = noise(m, k), b = noise(k, n), c = noise(m, n);
      const OnDevice<T> da(a.op(transa)), db(b.op(transb)), dc(c);
      queue.gemm(transa, transb, m, n, k, T(kAlpha), da.at(), da.ld, db.at(), db.ld, T(kBeta),
                 dc.at(), dc.ld);
      queue.synchronize();
      expect_close<T>(dc.read(), kAlpha * (a * b) + kBeta * c, a.norm() * b.norm());
    }
  }
}

// A vector is a row, so that its increment is a leading dimension.
template <class T>
void vectors(Queue& queue, int m, int n) {
  const auto reversed = [](const Matrix& row) {
    return Matrix::of(1, row.columns, [&](int, int j) { return row(0, row.columns - 1 - j); });
  };
  for (const char trans : "NTC"sv) {
    const Matrix a = noise(m, n), x = noise(1, a.op(trans).columns), y = noise(1, a.op(trans).rows);
    const OnDevice<T> da(a), dx(reversed(x)), dy(y, 1);
    queue.gemv(trans, m, n, T(kAlpha), da.at(), da.ld, dx.at(), -dx.ld, T(kBeta), dy.at(), dy.ld);
    queue.synchronize();
    expect_close<T>(dy.read(), kAlpha * (x * a.op(trans).op('T')) + kBeta * y, a.norm() * x.norm());
  }
  const Matrix x = noise(1, n), y = noise(1, n);
  const OnDevice<T> dx(x), dy(y, 1), conjugated(Matrix(1, 1));
  const OnDevice<Real<T>> on_device(Matrix(1, 1));
  T product = 0;
  Real<T> norm = 0, backwards = 0;
  queue.dotu(n, dx.at(), dx.ld, dy.at(), -dy.ld, &product);
  queue.dotc(n, dx.at(), dx.ld, dy.at(), dy.ld, conjugated.at());
  queue.nrm2(n, dx.at(), dx.ld, &norm);
  queue.nrm2(n, dx.at(), -dx.ld, &backwards);
  queue.nrm2(n, dy.at(), dy.ld, on_device.at());
  queue.axpy(n, T(kAlpha), dx.at(), dx.ld, dy.at(), dy.ld);
  queue.axpy(n, 1, dx.at(), 0, dy.at(), dy.ld);
  queue.synchronize();
  expect_close<T>(Matrix(1, 1, product), x * reversed(y).op('T'), n);
  expect_close<T>(conjugated.read(), y * x.op(), n);
  expect_close<T>(Matrix(1, 1, norm), Matrix(1, 1, x.norm()));
  expect_close<T>(Matrix(1, 1, backwards), Matrix(1, 1, x.norm()));
  expect_close<T>(on_device.read(), Matrix(1, 1, y.norm()));
  expect_close<T>(dy.read(), kAlpha * x + y + Matrix(1, n, x(0, 0)));
}

template <class T>
void trsm(Queue& queue, int m, int n) {
  for (int choice = 0; choice < 24; ++choice) {
    const char side = "LR"[choice & 1], uplo = "LU"[choice >> 1 & 1], diag = "NU"[choice >> 2 & 1],
               trans = "NTC"[choice >> 3];
    const int order = side == 'L' ? m : n;
    const Matrix a = 1.0 / 256 * well_conditioned(order, order), b = noise(m, n);
    const OnDevice<T> da(a.triangle(uplo, kNaN)), db(b);
    queue.trsm(side, uplo, trans, diag, m, n, T(kAlpha), da.at(), da.ld, db.at(), db.ld);
    queue.synchronize();
    const Matrix used = (diag == 'U' ? a.with_unit_diagonal() : a).triangle(uplo).op(trans);
    expect_close<T>(side == 'L' ? used * db.read() : db.read() * used, kAlpha * b);
  }
}

template <class T>
void syrk(Queue& queue, int n, int k) {
  for (const char uplo : "LU"sv) {
    for (const char trans : "NT"sv) {
      const Matrix a = noise(n, k), c = noise(n, n), hermitian = c + c.op();
      const char adjoint = trans == 'N' ? 'N' : 'C';
      const OnDevice<T> da(a.op(trans)), dc(c.triangle(uplo, kNaN)), ha(a.op(adjoint)),
          hc(hermitian.triangle(uplo, kNaN));
      queue.syrk(uplo, trans, n, k, T(kAlpha), da.at(), da.ld, T(kBeta), dc.at(), dc.ld);
      queue.herk(uplo, adjoint, n, k, 2, ha.at(), ha.ld, 3, hc.at(), hc.ld);
      queue.synchronize();
      expect_close<T>(dc.read().triangle(uplo),
                      (kAlpha * (a * a.op('T')) + kBeta * c).triangle(uplo));
      expect_close<T>(hc.read().triangle(uplo), (2 * (a * a.op()) + 3 * hermitian).triangle(uplo));
      EXPECT(is_nan_outside(dc.read(), uplo) && is_nan_outside(hc.read(), uplo));
    }
  }
}

template <class T>
void expect_cholesky(const Matrix& factored, const Matrix& a, char uplo) {
  const Matrix lower = factored.triangle(uplo).op(uplo == 'L' ? 'N' : 'C');
  expect_close<T>(lower * lower.op(), a);
  EXPECT(is_nan_outside(factored, uplo));
}

template <class T>
void cholesky(Queue& queue, int n, int nrhs) {
  for (const char uplo : "LU"sv) {
    const Matrix a = positive_definite(n), b = noise(n, nrhs);
    const OnDevice<T> da(std::vector(2, a.triangle(uplo, kNaN))), db(std::vector(2, b));
    std::vector<int> infos(3, 9);
    queue.potrf(uplo, n, da.at(), da.ld, infos.data());
    queue.potrs(uplo, n, nrhs, da.at(), da.ld, db.at(), db.ld, &infos[1]);
    queue.posv(uplo, n, nrhs, da.at(1), da.ld, db.at(1), db.ld, &infos[2]);
    queue.synchronize();
    EXPECT(infos == std::vector<int>(3, 0));
    for (const int k : {0, 1}) {
      expect_cholesky<T>(da.read(k), a, uplo);
      expect_close<T>(a * db.read(k), b);
    }
  }
}

template <class T>
void expect_lu(const Matrix& factors, const Matrix& rows, Matrix a) {
  const int rank = rows.rows;
  for (int i = 0; i < rank; ++i) {
    for (int j = 0; j < a.columns; ++j) std::swap(a(i, j), a(int(std::real(rows(i, 0))) - 1, j));
  }
  expect_close<T>(factors.corner(a.rows, rank).triangle('L').with_unit_diagonal() *
                      factors.corner(rank, a.columns).triangle('U'),
                  a);
}

/// Holds for a stable method, however ill-conditioned the matrix is.
template <class T>
void expect_solution(const Matrix& a, const Matrix& x, const Matrix& b) {
  expect_close<T>(a * x, b, a.norm() * x.norm());
}

/// A count of 1 stands for the routines that take one problem.
template <class T>
void lu(Queue& queue, int m, int n, int count) {
  const auto a = several(count, [&] { return noise(m, n); });
  const OnDevice<T> da(a);
  const OnDevice<int> pivots(std::vector(count, Matrix(std::min(m, n), 1)));
  if (count == 1) {
    queue.getrf(m, n, da.at(), da.ld, pivots.at());
  } else {
    queue.getrf_strided_batched(m, n, da.at(), da.ld, da.stride, pivots.at(), pivots.stride,
                                nullptr, count);
  }
  queue.synchronize();
  for (int k = 0; k < count; ++k) expect_lu<T>(da.read(k), pivots.read(k), a[k]);
}

template <class T>
void linear_systems(Queue& queue, const std::vector<Matrix>& a, int nrhs) {
  const int n = a[0].rows, count = int(a.size());
  const auto b = several(count, [&] { return noise(n, nrhs); });
  const OnDevice<T> da(a), db(b);
  const OnDevice<int> pivots(std::vector(count, Matrix(n, 1)));
  std::vector<int> infos(count, 9);
  if (count == 1) {
    queue.gesv(n, nrhs, da.at(), da.ld, pivots.at(), db.at(), db.ld, infos.data());
  } else {
    queue.gesv_strided_batched(n, nrhs, da.at(), da.ld, da.stride, pivots.at(), pivots.stride,
                               db.at(), db.ld, db.stride, infos.data(), count);
  }
  queue.synchronize();
  EXPECT(infos == std::vector<int>(count, 0));
  for (int k = 0; k < count; ++k) {
    expect_lu<T>(da.read(k), pivots.read(k), a[k]);
    expect_solution<T>(a[k], db.read(k), b[k]);
  }

  for (const char trans : "NTC"sv) {
    const OnDevice<T> dx(b);
    if (count == 1) {
      queue.getrs(trans, n, nrhs, da.at(), da.ld, pivots.at(), dx.at(), dx.ld);
    } else {
      queue.getrs_strided_batched(trans, n, nrhs, da.at(), da.ld, da.stride, pivots.at(),
                                  pivots.stride, dx.at(), dx.ld, dx.stride, nullptr, count);
    }
    queue.synchronize();
    for (int k = 0; k < count; ++k) expect_solution<T>(a[k].op(trans), dx.read(k), b[k]);
  }

  int info = 9;
  queue.getri(n, da.at(), da.ld, pivots.at(), &info);
  queue.synchronize();
  EXPECT(info == 0);
  expect_solution<T>(a[0], da.read(), identity(n, n));
}

/// Its rows shrink by a factor of 2^16 from the first to the last, and two are nearly the same.
Matrix ill_conditioned(int n) {
  const Matrix a = noise(n, n);
  return Matrix::of(n, n, [&](int i, int j) {
    return (i == 1 ? a(0, j) + a(1, j) / 1024.0 : a(i, j)) * std::ldexp(1.0, -16 * i / n);
  });
}

template <class T>
void qr(Queue& queue, int m, int n) {
  const int rank = std::min(m, n);
  const Matrix a = noise(m, n);
  const OnDevice<T> da(a), tau(Matrix(rank, 1)), dq(identity(m, m));
  queue.geqrf(m, n, da.at(), da.ld, tau.at());
  queue.unmqr('L', 'N', m, m, rank, da.at(), da.ld, tau.at(), dq.at(), dq.ld);
  queue.synchronize();
  const Matrix q = dq.read();
  expect_close<T>(q * da.read().triangle('U'), a);
  expect_close<T>(q.op() * q, identity(m, m));
  for (const char side : "LR"sv) {
    for (const char trans : kWithAdjoint) {
      const Matrix c = side == 'L' ? noise(m, 3) : noise(3, m);
      const OnDevice<T> dc(c);
      queue.unmqr(side, trans, c.rows, c.columns, rank, da.at(), da.ld, tau.at(), dc.at(), dc.ld);
      queue.synchronize();
      expect_close<T>(dc.read(), side == 'L' ? q.op(trans) * c : c * q.op(trans));
    }
  }
}

template <class T>
void expect_gels(const Matrix& a, char trans, const Matrix& b, const Matrix& factors,
                 const Matrix& solved) {
  const Matrix system = a.op(trans == 'N' ? 'N' : 'C'), right = b.corner(system.rows, b.columns);
  const Matrix x = solved.corner(system.columns, b.columns);
  const Matrix tall = a.op(a.rows < a.columns ? 'C' : 'N');
  const Matrix r = factors.op(a.rows < a.columns ? 'C' : 'N').triangle('U');
  expect_close<T>(r.op() * r, tall.op() * tall);
  if (system.rows >= system.columns) {
    expect_least_squares<T>(system, x, right);
    // The rows below the solution have the norm of its residual.
    const Matrix below = Matrix::of(system.rows - x.rows, b.columns,
                                    [&](int i, int j) { return solved(x.rows + i, j); });
    expect_close<T>(Matrix(1, 1, below.norm()), Matrix(1, 1, (system * x + -1 * right).norm()),
                    right.norm());
    return;
  }
  expect_close<T>(system * x, right);
  // Its norm is least if it is that of y, where R' y = b.
  Matrix y = right;
  for (int j = 0; j < y.columns; ++j) {
    for (int i = 0; i < y.rows; ++i) {
      for (int k = 0; k < i; ++k) y(i, j) -= conjugate(r(k, i)) * y(k, j);
      y(i, j) /= conjugate(r(i, i));
    }
  }
  expect_close<T>(Matrix(1, 1, x.norm()), Matrix(1, 1, y.norm()));
}

template <class T>
void gels(Queue& queue, int m, int n, int count) {
  constexpr int kRightSides = 2;
  for (const char trans : kWithAdjoint) {
    const auto a = several(count, [&] { return well_conditioned(m, n); });
    const auto b = several(count, [&] {
      const Matrix given = noise(trans == 'N' ? m : n, kRightSides);
      return Matrix::of(std::max(m, n), kRightSides,
                        [&](int i, int j) { return i < given.rows ? given(i, j) : kNaN; });
    });
    const OnDevice<T> da(a), db(b);
    std::vector<int> infos(count, 9);
    if (count == 1) {
      queue.gels(trans, m, n, kRightSides, da.at(), da.ld, db.at(), db.ld, infos.data());
    } else {
      queue.gels_strided_batched(trans, m, n, kRightSides, da.at(), da.ld, da.stride, db.at(),
                                 db.ld, db.stride, infos.data(), count);
    }
    queue.synchronize();
    EXPECT(infos == std::vector<int>(count, 0));
    for (int k = 0; k < count; ++k) expect_gels<T>(a[k], trans, b[k], da.read(k), db.read(k));
  }
}

/// `solve(jobz, uplo, a, w)` makes the call.
template <class T, class Solve>
void eigen(Queue& queue, int n, int count, int gap, const Solve& solve) {
  for (const char uplo : "LU"sv) {
    const auto a = several(count, [&] {
      const Matrix half = noise(n, n);
      return half + half.op();
    });
    const std::vector<Matrix> halves = triangles(a, uplo);
    const std::vector<Matrix> empty(count, Matrix(n, 1));
    const OnDevice<T> vectors(halves, gap), spent(halves, gap);
    const OnDevice<Real<T>> values(empty, gap), only_values(empty, gap);
    solve('V', uplo, vectors, values);
    solve('N', uplo, spent, only_values);
    queue.synchronize();
    for (int k = 0; k < count; ++k) {
      const Matrix z = vectors.read(k), w = values.read(k);
      EXPECT(is_ascending(w));
      expect_close<T>(z * diagonal(w) * z.op(), a[k]);
      expect_close<T>(z.op() * z, identity(n, n));
      expect_close<T>(only_values.read(k), w);
      EXPECT(is_nan_outside(spent.read(k), uplo));
    }
  }
}

template <class T>
void eigenproblems(Queue& queue, int n) {
  eigen<T>(queue, n, 1, 3, [&](char jobz, char uplo, const auto& a, const auto& w) {
    queue.heevd(jobz, uplo, n, a.at(), a.ld, w.at());
  });
  eigen<T>(queue, n, 1, 3, [&](char jobz, char uplo, const auto& a, const auto& w) {
    queue.heevj(jobz, uplo, n, a.at(), a.ld, w.at());
  });
  for (const int gap : {0, 3}) {
    eigen<T>(queue, n, 3, gap, [&](char jobz, char uplo, const auto& a, const auto& w) {
      queue.heev_strided_batched(jobz, uplo, n, a.at(), a.ld, a.stride, w.at(), w.stride, nullptr,
                                 3);
    });
  }
}

template <class T>
void svd(Queue& queue, int m, int n) {
  const int rank = std::min(m, n);
  const Matrix a = noise(m, n);
  const OnDevice<T> spent(a);
  const OnDevice<Real<T>> only_values(Matrix(rank, 1));
  queue.gesvdj<T>('N', m, n, spent.at(), spent.ld, only_values.at(), nullptr, 1, nullptr, 1);
  for (const char jobz : "AS"sv) {
    const OnDevice<Real<T>> ds(Matrix(rank, 1));
    const OnDevice<T> da(a), du(Matrix(m, jobz == 'A' ? m : rank)),
        dv(Matrix(n, jobz == 'A' ? n : rank));
    queue.gesvdj(jobz, m, n, da.at(), da.ld, ds.at(), du.at(), du.ld, dv.at(), dv.ld);
    queue.synchronize();
    const Matrix s = ds.read(), u = du.read(), v = dv.read();
    EXPECT(is_ascending(-1 * s) && std::real(s.values.back()) >= 0);
    expect_close<T>(u.corner(m, rank) * diagonal(s) * v.corner(n, rank).op(), a);
    expect_close<T>(u.op() * u, identity(u.columns, u.columns));
    expect_close<T>(v.op() * v, identity(v.columns, v.columns));
    expect_close<T>(only_values.read(), s);
  }
}

template <class T>
void batches(Queue& queue, int m, int n) {
  constexpr int kCount = 5;
  const Matrix shared = noise(m, m);
  const auto b = several(kCount, [&] { return noise(n, m); }),
             c = several(kCount, [&] { return noise(m, n); });
  const OnDevice<T> ds(shared), db(b), dc(c);
  queue.gemm_strided_batched('N', 'C', m, n, m, 2, ds.at(), ds.ld, 0, db.at(), db.ld, db.stride, 1,
                             dc.at(), dc.ld, dc.stride, kCount);
  queue.synchronize();
  for (int k = 0; k < kCount; ++k) expect_close<T>(dc.read(k), 2 * (shared * b[k].op()) + c[k], m);

  for (const char uplo : "LU"sv) {
    const auto a = several(kCount, [&] { return positive_definite(n); });
    const std::vector<Matrix> halves = triangles(a, uplo);
    const OnDevice<T> da(halves), dx(b), of_first(b);
    const OnDevice<int> infos(Matrix(kCount, 1, 9));
    queue.potrf_strided_batched(uplo, n, da.at(), da.ld, da.stride, infos.at(), kCount);
    queue.potrs_strided_batched(uplo, n, m, da.at(), da.ld, da.stride, dx.at(), dx.ld, dx.stride,
                                nullptr, kCount);
    queue.potrs_strided_batched(uplo, n, m, da.at(), da.ld, 0, of_first.at(), of_first.ld,
                                of_first.stride, nullptr, kCount);
    queue.synchronize();
    EXPECT(infos.read() == Matrix(kCount, 1));
    for (int k = 0; k < kCount; ++k) {
      expect_cholesky<T>(da.read(k), a[k], uplo);
      expect_close<T>(a[k] * dx.read(k), b[k]);
      expect_close<T>(a[0] * of_first.read(k), b[k]);
    }
  }
}

template <class T>
void copies(Queue& queue, int m, int n) {
  const Matrix a = noise(m, n);
  const std::vector<T> start(a.values.begin(), a.values.end());
  std::vector<T> middle(start.size()), beside(start.size()), end(start.size());
  const OnDevice<T> first(Matrix(m, n)), second(Matrix(m, n), 1), third(Matrix(m, n), 0);
  {
    const Hold hold(queue);
    queue.copy_matrix(m, n, start.data(), m, first.at(), first.ld);
    queue.copy_matrix(m, n, first.at(), first.ld, second.at(), second.ld);
    queue.copy_matrix(m, n, second.at(), second.ld, middle.data(), m);
    queue.memcpy(beside.data(), middle.data(), start.size() * sizeof(T));
    queue.memcpy(third.at(), beside.data(), start.size() * sizeof(T));
    queue.memcpy(end.data(), third.at(), start.size() * sizeof(T));
  }
  queue.synchronize();
  EXPECT(first.read() == a && second.read() == a && end == start);
}

template <class T>
void check_all(Queue& queue) {
  for (const auto [m, n] : {Size{1, 1}, Size{9, 4}, Size{4, 9}, Size{70, 45}}) {
    gemm<T>(queue, m, n);
    vectors<T>(queue, m, n);
    trsm<T>(queue, m, n);
    syrk<T>(queue, m, n);
    cholesky<T>(queue, m, n);
    for (const int count : {1, 3}) {
      lu<T>(queue, m, n, count);
      lu<T>(queue, m, m, count);
      linear_systems<T>(queue, several(count, [m] { return noise(m, m); }), n);
      linear_systems<T>(queue, several(count, [m] { return ill_conditioned(m); }), 1);
    }
    qr<T>(queue, m, n);
    gels<T>(queue, m, n, 1);
    gels<T>(queue, m, n, 4);
    eigenproblems<T>(queue, m);
    svd<T>(queue, m, n);
    batches<T>(queue, m, n);
    copies<T>(queue, m, n);
  }
  cholesky<T>(queue, 200, 3);
  linear_systems<T>(queue, several(2, [] { return noise(100, 100); }), 2);
  gels<T>(queue, 150, 100, 2);
  copies<T>(queue, 1100, 700);
}

}  // namespace

int main() try {
  Queue queue(0);
  check_all<Number<float>>(queue);
  check_all<Number<double>>(queue);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
