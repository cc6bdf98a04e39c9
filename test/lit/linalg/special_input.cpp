// Empty sizes, NaN, and matrices that a routine cannot handle: each behaves as in LAPACK, is
// reported for its own call, and spoils no other.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// BUILD: %plain_cxx -DCOMPLEX %s -o %t.complex
// RUN: %run %t | FileCheck %s -DS=s -DD=d
// RUN: env SLUICE_BATCHING=0 %run %t | FileCheck %s -DS=s -DD=d
// RUN: env SLUICE_SYNC=1 %run %t | FileCheck %s -DS=s -DD=d
// RUN: %run %t.complex | FileCheck %s -DS=c -DD=z
// RUN: env SLUICE_SMALL_KERNELS=0 %run %t | FileCheck %s -DS=s -DD=d
// RUN: env SLUICE_SMALL_KERNELS=0 %run %t.complex | FileCheck %s -DS=c -DD=z
#include <string_view>

#include "matrices.h"

using sluice::Queue;
using namespace std::literals;

namespace {

using Single = Number<float>;
using Double = Number<double>;

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

void print_failure(Queue& queue) {
  EXPECT(sluice_queue_synchronize(queue.get()) == SLUICE_NUMERICAL_FAILURE);
  puts(sluice_last_error());
  EXPECT(sluice_queue_synchronize(queue.get()) == SLUICE_SUCCESS);
}

template <class T>
void empty_sizes() {
  Queue queue(0);
  T* const none = nullptr;
  Real<T>* const no_values = nullptr;
  std::vector<int> infos(23, 9);
  int* info = infos.data();
  queue.gemm('N', 'N', 0, 3, 3, 1, none, 1, none, 3, 1, none, 1);
  queue.gemv('N', 3, 0, 1, none, 3, none, 1, 0, none, 1);
  queue.axpy(0, 1, none, 1, none, 1);
  queue.trsm('L', 'L', 'N', 'N', 3, 0, 1, none, 3, none, 3);
  queue.syrk('L', 'N', 0, 3, 1, none, 1, 1, none, 1);
  queue.potrf('L', 0, none, 1, info++);
  queue.potrs('L', 3, 0, none, 3, none, 3, info++);
  queue.getrf(0, 3, none, 1, nullptr, info++);
  queue.getrs('N', 0, 3, none, 1, nullptr, none, 1, info++);
  queue.geqrf(3, 0, none, 3, none, info++);
  queue.unmqr('L', 'N', 3, 3, 0, none, 3, none, none, 3, info++);
  queue.gels('N', 3, 2, 0, none, 3, none, 3, info++);
  queue.heevd('V', 'L', 0, none, 1, no_values, info++);
  queue.heevj('V', 'L', 0, none, 1, no_values, info++);
  queue.gesvdj('S', 0, 3, none, 1, no_values, none, 1, none, 3, info++);
  queue.posv('L', 0, 3, none, 1, none, 1, info++);
  queue.gesv(0, 3, none, 1, nullptr, none, 1, info++);
  queue.getri(0, none, 1, nullptr, info++);
  queue.gesv_strided_batched(0, 3, none, 1, 0, nullptr, 0, none, 1, 0, info, 2);
  info += 2;
  queue.potrf_strided_batched('L', 3, none, 3, 9, info, 0);
  queue.potrf_strided_batched('L', 0, none, 1, 0, info, 3);
  queue.copy_matrix(0, 3, none, 1, none, 1);
  queue.memcpy(nullptr, nullptr, 0);

  // These have something to do all the same.
  const Matrix c = noise(3, 3);
  const OnDevice<T> product(c), update(c), solution(c), on_device(Matrix(1, 1, 9));
  const Matrix definite = positive_definite(3);
  const OnDevice<T> factored(std::vector(4, definite));
  const OnDevice<int> pivots(std::vector(3, Matrix(3, 1)));
  Real<T> norm = 9;
  queue.gemm('N', 'N', 3, 3, 0, 1, none, 3, none, 1, 2, product.at(), product.ld);
  queue.syrk('L', 'N', 3, 0, 1, none, 3, 2, update.at(), update.ld);
  queue.gels('N', 0, 3, 3, none, 1, solution.at(), solution.ld, info + 3);
  queue.posv('L', 3, 0, factored.at(3), factored.ld, none, 3, info + 4);
  queue.gesv(3, 0, factored.at(2), factored.ld, pivots.at(2), none, 3, info + 5);
  queue.gesv_strided_batched(3, 0, factored.at(), factored.ld, factored.stride, pivots.at(),
                             pivots.stride, none, 3, 0, info + 6, 2);
  queue.nrm2(0, none, 1, &norm);
  queue.dotc(0, none, 1, none, 1, on_device.at());
  queue.synchronize();
  EXPECT(infos == std::vector<int>(23, 0) && norm == 0 && on_device.read() == Matrix(1, 1));
  EXPECT(product.read() == 2 * c && update.read().triangle('L') == 2 * c.triangle('L'));
  EXPECT(solution.read() == Matrix(3, 3));
  const Matrix lower = factored.read(3).triangle('L');
  expect_close<T>(lower * lower.op(), definite);
  for (int k = 0; k < 3; ++k) {  // The diagonal is dominant, so no rows are swapped.
    EXPECT(pivots.read(k).values == std::vector<Value>({1, 2, 3}));
    expect_close<T>(
        factored.read(k).triangle('L').with_unit_diagonal() * factored.read(k).triangle('U'),
        definite);
  }
}

template <class T>
void zero_factors_hide_nan() {
  constexpr int n = 4;
  Queue queue(0);
  const Matrix a = noise(n, n), nan(n, n, kNaN);
  const OnDevice<T> da(a), one(identity(n, n)), bad(nan), cleared(nan), scaled(a), updated(nan),
      vector(nan), solved(nan), spoilt(a);
  queue.gemm('N', 'N', n, n, n, 1, da.at(), da.ld, one.at(), one.ld, 0, cleared.at(), cleared.ld);
  queue.gemm('N', 'N', n, n, n, 0, bad.at(), bad.ld, bad.at(), bad.ld, 2, scaled.at(), scaled.ld);
  queue.syrk('L', 'N', n, n, 1, one.at(), one.ld, 0, updated.at(), updated.ld);
  queue.gemv('N', n, n, 1, da.at(), da.ld, one.at(), 1, 0, vector.at(), 1);
  queue.trsm('L', 'L', 'N', 'N', n, n, 0, bad.at(), bad.ld, solved.at(), solved.ld);
  queue.gemm('N', 'N', n, n, n, 1, bad.at(), bad.ld, da.at(), da.ld, 1, spoilt.at(), spoilt.ld);
  queue.gemv('N', n, n, 0, bad.at(), bad.ld, bad.at(), 1, 1, scaled.at(), 1);
  queue.axpy(n, 0, bad.at(), 1, scaled.at(), 1);
  queue.syrk('U', 'N', n, n, 0, bad.at(), bad.ld, 1, scaled.at(), scaled.ld);
  Real<T> norm = 0;
  queue.nrm2(n, bad.at(), 1, &norm);
  queue.synchronize();
  EXPECT(cleared.read() == a);
  EXPECT(scaled.read() == 2 * a);
  EXPECT(updated.read().triangle('L') == identity(n, n));
  EXPECT(vector.read().corner(n, 1) == a.corner(n, 1));
  EXPECT(solved.read() == Matrix(n, n));
  EXPECT(std::isnan(std::real(spoilt.read()(1, 1))) && std::isnan(norm));
}

template <class T>
void nan_in_solvers(int n) {
  Queue queue(0);
  Matrix a = positive_definite(n);
  a(2, 2) = kNaN;
  const OnDevice<T> da(std::vector(11, a)), b(std::vector(5, noise(n, 1)));
  const OnDevice<Real<T>> values(std::vector(3, Matrix(n, 1)));
  const OnDevice<int> pivots(std::vector(4, Matrix(n, 1)));
  std::vector<int> infos(11, -9);
  queue.potrf('L', n, da.at(0), da.ld, infos.data());
  queue.potrf('U', n, da.at(1), da.ld, &infos[1]);
  queue.getrf(n, n, da.at(2), da.ld, pivots.at(), &infos[2]);
  queue.gels('N', n, n, 1, da.at(3), da.ld, b.at(), b.ld, &infos[3]);
  queue.heevd('V', 'L', n, da.at(4), da.ld, values.at(0), &infos[4]);
  queue.heevj('V', 'L', n, da.at(5), da.ld, values.at(1), &infos[5]);
  queue.gesvdj<T>('N', n, n, da.at(6), da.ld, values.at(2), nullptr, 1, nullptr, 1, &infos[6]);
  queue.posv('L', n, 1, da.at(7), da.ld, b.at(4), b.ld, &infos[7]);
  queue.gesv(n, 1, da.at(8), da.ld, pivots.at(1), b.at(1), b.ld, &infos[8]);
  queue.gesv_strided_batched(n, 1, da.at(9), da.ld, da.stride, pivots.at(2), pivots.stride, b.at(2),
                             b.ld, b.stride, &infos[9], 2);
  EXPECT(sluice_queue_synchronize(queue.get()) == SLUICE_NUMERICAL_FAILURE);
  EXPECT(infos[0] == 3 && infos[1] == 3 && infos[7] == 3);
  EXPECT(infos[2] == 0);
  EXPECT(std::isnan(da.read(2).triangle('U').norm()));
  for (int k = 0; k < 4; ++k) {
    const Matrix swaps = pivots.read(k);
    for (const Value row : swaps.values) EXPECT(std::real(row) >= 1 && std::real(row) <= n);
  }
  for (int k = 0; k < 3; ++k) EXPECT(infos[8 + k] == 0 && std::isnan(b.read(1 + k).norm()));
  EXPECT(infos[3] == 0 && std::isnan(b.read().norm()));
  for (int k = 0; k < 3; ++k) EXPECT(infos[4 + k] > 0 && std::isnan(values.read(k).norm()));
}

// The calls are merged, unless that is switched off. The middle one has a NaN.
template <class T>
void nan_among_others() {
  constexpr int n = 6;
  Queue queue(0);
  auto a = several(3, [] { return positive_definite(n); });
  const auto b = several(3, [] { return noise(n, 1); });
  a[1](2, 2) = kNaN;
  const OnDevice<T> vectors(a), factors(a), db(b);
  const OnDevice<Real<T>> values(std::vector(3, Matrix(n, 1)));
  const OnDevice<int> pivots(std::vector(3, Matrix(n, 1)));
  std::vector<int> infos(3, -9);
  {
    const Hold hold(queue);
    for (int k = 0; k < 3; ++k) {
      queue.heevd('V', 'L', n, vectors.at(k), vectors.ld, values.at(k), &infos[k]);
      queue.getrf(n, n, factors.at(k), factors.ld, pivots.at(k));
      queue.getrs('N', n, 1, factors.at(k), factors.ld, pivots.at(k), db.at(k), db.ld);
    }
  }
  EXPECT(sluice_queue_synchronize(queue.get()) != SLUICE_DEVICE_FAILURE);
  EXPECT(infos[1] > 0 || std::isnan(values.read(1).norm()));
  EXPECT(std::isnan(db.read(1).norm()));
  for (const int k : {0, 2}) {
    EXPECT(infos[k] == 0);
    expect_close<T>(vectors.read(k) * diagonal(values.read(k)) * vectors.read(k).op(), a[k]);
    expect_close<T>(a[k] * db.read(k), b[k]);
  }
}

/// Of six problems, the third and the fifth are bad. `calls(queue, infos)` solves them.
template <class Calls>
void two_of_six_fail(const std::vector<int>& wanted, bool on_device, const Calls& calls) {
  Queue queue(0);
  std::vector<int> infos(6, -9);
  const OnDevice<int> device_infos(Matrix(6, 1, -9));
  calls(queue, on_device ? device_infos.at() : infos.data());
  if (on_device) queue.memcpy(infos.data(), device_infos.at(), 6 * sizeof(int));
  print_failure(queue);
  EXPECT(infos == wanted);
}

void indefinite(bool as_batch) {
  constexpr int n = 5;
  auto a = several(6, [] { return positive_definite(n); });
  a[2](3, 3) = -1;
  a[4](1, 1) = kNaN;
  const OnDevice<Double> da(a);
  two_of_six_fail({0, 0, 4, 0, 2, 0}, as_batch, [&](Queue& queue, int* infos) {
    if (as_batch) queue.potrf_strided_batched('L', n, da.at(), da.ld, da.stride, infos, 6);
    for (int k = 0; k < 6 && !as_batch; ++k) queue.potrf('L', n, da.at(k), da.ld, infos + k);
  });
  for (const int k : {0, 1, 3, 5}) {
    const Matrix lower = da.read(k).triangle('L');
    expect_close<Double>(lower * lower.op(), a[k]);
  }
}

void deficient(bool as_batch) {
  constexpr int m = 7, n = 3;
  auto a = several(6, [] { return well_conditioned(m, n); });
  const auto b = several(6, [] { return noise(m, 1); });
  for (int i = 0; i < m; ++i) a[2](i, 1) = a[4](i, 2) = 0;
  const OnDevice<Single> da(a), db(b);
  two_of_six_fail({0, 0, 2, 0, 3, 0}, !as_batch, [&](Queue& queue, int* infos) {
    if (as_batch)
      queue.gels_strided_batched('N', m, n, 1, da.at(), da.ld, da.stride, db.at(), db.ld, db.stride,
                                 infos, 6);
    for (int k = 0; k < 6 && !as_batch; ++k)
      queue.gels('N', m, n, 1, da.at(k), da.ld, db.at(k), db.ld, infos + k);
  });
  for (const int k : {0, 1, 3, 5})
    expect_least_squares<Single>(a[k], db.read(k).corner(n, 1), b[k]);
}

/// The factorisation's info stands, whatever the solution then meets.
void unsolvable(bool is_definite, bool as_batch) {
  constexpr int n = 5;
  auto a = several(6, [] { return positive_definite(n); });
  const auto b = several(6, [] { return noise(n, 2); });
  for (int i = 0; i < n; ++i) a[2](i, 1) = a[2](1, i) = a[4](i, 3) = a[4](3, i) = 0;
  const OnDevice<Double> da(a), db(b);
  const OnDevice<int> pivots(std::vector(6, Matrix(n, 1)));
  two_of_six_fail({0, 0, 2, 0, 4, 0}, is_definite, [&](Queue& queue, int* infos) {
    if (as_batch) {
      return queue.gesv_strided_batched(n, 2, da.at(), da.ld, da.stride, pivots.at(), pivots.stride,
                                        db.at(), db.ld, db.stride, infos, 6);
    }
    for (int k = 0; k < 6; ++k) {
      is_definite ? queue.posv('U', n, 2, da.at(k), da.ld, db.at(k), db.ld, infos + k)
                  : queue.gesv(n, 2, da.at(k), da.ld, pivots.at(k), db.at(k), db.ld, infos + k);
    }
  });
  for (const int k : {0, 1, 3, 5}) expect_close<Double>(a[k] * db.read(k), b[k]);
}

void singular_with_no_info() {
  Matrix a = identity(4, 4);
  a(1, 1) = kIsComplex ? kImaginary : 1;  // A real part of zero is no zero.
  a(2, 2) = 0;
  const OnDevice<Double> da(a);
  const OnDevice<int> pivots(Matrix(4, 1));
  Queue queue(0);
  queue.getrf(4, 4, da.at(), da.ld, pivots.at());
  print_failure(queue);
  queue.getri(4, da.at(), da.ld, pivots.at());
  print_failure(queue);
}

void failure_at_destruction() {
  const OnDevice<double> zero(Matrix(1, 1));
  sluice_queue queue = nullptr;
  EXPECT(sluice_queue_create(0, &queue) == SLUICE_SUCCESS);
  EXPECT(sluice_dpotrf('L', 1, zero.at(), zero.ld, nullptr, queue) == SLUICE_SUCCESS);
  EXPECT(sluice_queue_destroy(queue) == SLUICE_NUMERICAL_FAILURE);
  puts(sluice_last_error());
}

}  // namespace

int main() try {
  empty_sizes<Single>();
  empty_sizes<Double>();
  zero_factors_hide_nan<Single>();
  zero_factors_hide_nan<Double>();
  nan_in_solvers<Single>(6);
  nan_in_solvers<Double>(40);
  nan_among_others<Double>();
  // CHECK: call 3 of the queue, sluice_[[D]]potrf: the matrix is not positive definite (info = 4); 1 more failed after it
  indefinite(false);
  // CHECK-NEXT: call 1 of the queue, sluice_[[D]]potrf_strided_batched, problem 2: the matrix is not positive definite (info = 4); 1 more
  indefinite(true);
  // CHECK-NEXT: call 3 of the queue, sluice_[[S]]gels: the matrix does not have full rank (info = 2); 1 more
  deficient(false);
  // CHECK-NEXT: call 1 of the queue, sluice_[[S]]gels_strided_batched, problem 2: the matrix does not have full rank (info = 2); 1 more
  deficient(true);
  // CHECK-NEXT: call 1 of the queue, sluice_[[D]]getrf: the matrix is singular (info = 3){{$}}
  // CHECK-NEXT: call 2 of the queue, sluice_[[D]]getri: the matrix is singular (info = 3){{$}}
  singular_with_no_info();
  // CHECK-NEXT: call 1 of the queue, sluice_dpotrf: the matrix is not positive definite (info = 1){{$}}
  failure_at_destruction();
  // CHECK-NEXT: call 3 of the queue, sluice_[[D]]posv: the matrix is not positive definite (info = 2); 1 more
  unsolvable(true, false);
  // CHECK-NEXT: call 3 of the queue, sluice_[[D]]gesv: the matrix is singular (info = 2); 1 more
  unsolvable(false, false);
  // CHECK-NEXT: call 1 of the queue, sluice_[[D]]gesv_strided_batched, problem 2: the matrix is singular (info = 2); 1 more
  unsolvable(false, true);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
