// A loop whose turns each make a few small calls becomes one batch for each of them, and gives what
// the calls would give one by one.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// BUILD: %plain_cxx -DCOMPLEX %s -o %t.complex
// DEFINE: %{counts} = env SLUICE_STATS=1 %run
// RUN: %{counts} %t solvers 2>&1 | FileCheck %s -DMERGED=260 -DBATCHES=26
// RUN: %{counts} %t.complex solvers 2>&1 | FileCheck %s -DMERGED=260 -DBATCHES=26
// RUN: env SLUICE_SMALL_KERNELS=0 %run %t solvers
// RUN: env SLUICE_SMALL_KERNELS=0 %run %t.complex solvers
// RUN: %{counts} %t shared_pivots 2>&1 | FileCheck %s -DMERGED=0 -DBATCHES=0
// RUN: %{counts} %t failures 2>&1 | FileCheck %s -DMERGED=20 -DBATCHES=4
// RUN: %run %t random
// CHECK: sluice: calls merged: [[MERGED]]{{$}}
// CHECK-NEXT: sluice: batches of merged calls: [[BATCHES]]{{$}}
#include <map>
#include <string>

#include "matrices.h"

using sluice::Queue;

namespace {

using Double = Number<double>;
constexpr int kTurns = 10;

void loop(Queue& queue, const auto& turn) {
  {
    const Hold hold(queue);
    for (int k = 0; k < kTurns; ++k) turn(k);
  }
  queue.synchronize();
}

// Five batches. Both calls of trsm have one form.
template <class T>
void cholesky(Queue& queue) {
  constexpr int n = 5;
  const auto a = several(kTurns, [] { return positive_definite(n); });
  const auto b = several(kTurns, [] { return noise(n, 2); });
  const OnDevice<T> da(a), db(b), dc(b);
  int info = 9;
  loop(queue, [&](int k) {
    queue.potrf('L', n, da.at(k), da.ld, &info);
    queue.potrs('L', n, 2, da.at(k), da.ld, db.at(k), db.ld, &info);
  });
  EXPECT(info == 0);
  loop(queue, [&](int k) {
    queue.trsm('L', 'L', 'N', 'N', n, 2, 1, da.at(k), da.ld, dc.at(k), dc.ld);
    queue.trsm('L', 'L', 'N', 'N', n, 2, 1, da.at(k), da.ld, dc.at(k), dc.ld);
    queue.trsm('L', 'L', 'C', 'N', n, 2, 2, da.at(k), da.ld, dc.at(k), dc.ld);
  });
  for (int k = 0; k < kTurns; ++k) {
    const Matrix lower = da.read(k).triangle('L');
    expect_close<T>(a[k] * db.read(k), b[k]);
    expect_close<T>(lower * a[k] * dc.read(k), 2 * b[k]);
  }
}

// Two batches.
template <class T>
void lu(Queue& queue) {
  constexpr int n = 7;
  const auto a = several(kTurns, [] { return noise(n, n); });
  const auto b = several(kTurns, [] { return noise(n, 1); });
  const OnDevice<T> da(a), db(b);
  const OnDevice<int> pivots(std::vector(kTurns, Matrix(n, 1))), infos(Matrix(kTurns, 1, 9));
  loop(queue, [&](int k) {
    queue.getrf(n, n, da.at(k), da.ld, pivots.at(k), infos.at() + k);
    queue.getrs('C', n, 1, da.at(k), da.ld, pivots.at(k), db.at(k), db.ld, infos.at() + k);
  });
  EXPECT(infos.read() == Matrix(kTurns, 1));
  for (int k = 0; k < kTurns; ++k)
    expect_close<T>(a[k].op() * db.read(k), b[k], a[k].norm() * db.read(k).norm());
}

// Four batches. A column is longer than a warp.
template <class T>
void qr(Queue& queue) {
  constexpr int m = 37, n = 4;
  const auto a = several(kTurns, [] { return well_conditioned(m, n); });
  const auto b = several(kTurns, [] { return noise(m, 2); });
  const OnDevice<T> da(a), db(b), tau(std::vector(kTurns, Matrix(n, 1))),
      q(std::vector(kTurns, identity(m, n)));
  loop(queue, [&](int k) {
    queue.geqrf(m, n, da.at(k), da.ld, tau.at(k));
    queue.unmqr('L', 'C', m, 2, n, da.at(k), da.ld, tau.at(k), db.at(k), db.ld);
    queue.trsm('L', 'U', 'N', 'N', n, 2, 1, da.at(k), da.ld, db.at(k), db.ld);
    queue.unmqr('L', 'N', m, n, n, da.at(k), da.ld, tau.at(k), q.at(k), q.ld);
  });
  for (int k = 0; k < kTurns; ++k) {
    expect_least_squares<T>(a[k], db.read(k).corner(n, 2), b[k]);
    expect_close<T>(q.read(k) * da.read(k).corner(n, n).triangle('U'), a[k]);
    expect_close<T>(q.read(k).op() * q.read(k), identity(n, n));
  }
}

// Two batches.
template <class T>
void eigenproblems(Queue& queue) {
  constexpr int n = 4;
  const auto a = several(kTurns, [] { return positive_definite(n); });
  const OnDevice<T> vectors(a), spent(a);
  const OnDevice<Real<T>> values(std::vector(kTurns, Matrix(n, 1))),
      alone(std::vector(kTurns, Matrix(n, 1)));
  loop(queue, [&](int k) {
    queue.heevd('V', 'U', n, vectors.at(k), vectors.ld, values.at(k));
    queue.heevj('N', 'L', n, spent.at(k), spent.ld, alone.at(k));
  });
  for (int k = 0; k < kTurns; ++k) {
    const Matrix z = vectors.read(k);
    expect_close<T>(z * diagonal(values.read(k)) * z.op(), a[k]);
    expect_close<T>(z.op() * z, identity(n, n));
    expect_close<T>(alone.read(k), values.read(k));
    EXPECT(spent.read(k).triangle('U').with_unit_diagonal() ==
           a[k].triangle('U').with_unit_diagonal());
  }
}

template <class T>
void solvers_in(Queue& queue) {
  cholesky<T>(queue);
  lu<T>(queue);
  qr<T>(queue);
  eigenproblems<T>(queue);
}

void solvers(Queue& queue) {
  solvers_in<Number<float>>(queue);
  solvers_in<Double>(queue);
}

// Each getrf overwrites what the getrs before it reads.
void shared_pivots(Queue& queue) {
  constexpr int n = 7;
  const auto a = several(kTurns, [] { return noise(n, n); });
  const OnDevice<Double> da(a), dx(std::vector(kTurns, identity(n, n)));
  const OnDevice<int> pivots(Matrix(n, 1));
  loop(queue, [&](int k) {
    queue.getrf(n, n, da.at(k), da.ld, pivots.at());
    queue.getrs('N', n, n, da.at(k), da.ld, pivots.at(), dx.at(k), dx.ld);
  });
  for (int k = 0; k < kTurns; ++k)
    expect_close<Double>(a[k] * dx.read(k), identity(n, n), a[k].norm() * dx.read(k).norm());
}

// The earliest failure is in the later batch, and the last call is in the earlier one.
void failures(Queue& /*queue*/) {
  constexpr int n = 4, kCalls = 10;
  auto a = several(kCalls, [] { return positive_definite(n); });
  a[4](0, 0) = a[3](1, 1) = a[9](2, 2) = a[8](3, 3) = -1;
  const OnDevice<int> on_device(Matrix(1, 1, 9));
  int on_host = 9;
  for (int* const info : {&on_host, on_device.at()}) {
    const OnDevice<Double> da(a);
    Queue fresh(0);
    {
      const Hold hold(fresh);
      for (int k = 0; k < kCalls; ++k)
        fresh.potrf(k % 2 == 0 || k == 9 ? 'L' : 'U', n, da.at(k), da.ld, info);
    }
    EXPECT(sluice_queue_synchronize(fresh.get()) == SLUICE_NUMERICAL_FAILURE);
    const std::string text = sluice_last_error();
    EXPECT(text.starts_with("call 5 of") && text.ends_with("(info = 2); 3 more failed after it"));
  }
  EXPECT(on_host == 3 && on_device.read() == Matrix(1, 1, 3));
}

// Calls of several forms on a few matrices of order 1, where every result is exact.
void random_order(Queue& queue) {
  constexpr int kValues = 24, kInfos = 6, kCalls = 40;
  std::mt19937 random;
  for (int round = 0; round < 100; ++round) {
    Matrix model = Matrix::of(kValues, 1, [&](int, int) { return random() % 2 == 0 ? 1 : -1; });
    const OnDevice<Double> data(model), one(identity(1, 1));
    std::vector<int> infos(kInfos, 9), wanted(kInfos, 9);
    const OnDevice<int> device_infos(Matrix(kInfos, 1, 9));
    int* const places = round % 2 == 0 ? infos.data() : device_infos.at();
    {
      const Hold hold(queue);
      for (int call = 0; call < kCalls; ++call) {
        const int to = int(random() % kValues),
                  from = int((to + 1 + random() % (kValues - 1)) % kValues);
        const int info = int(random() % (1 + round % kInfos));
        const Double sign = random() % 2 == 0 ? 1 : -1;
        if (random() % 2 == 0) {
          queue.gemm('N', 'N', 1, 1, 1, sign, one.at(), 1, data.at() + from, 1, 0, data.at() + to,
                     1);
          model(to, 0) = sign * model(from, 0);
        } else if (model(to, 0) == 1.0) {
          queue.potrf("LU"[random() % 2], 1, data.at() + to, 1, places + info);
          wanted[info] = 0;
        } else {  // A failure leaves the matrix undefined, so it is written again.
          queue.potrf("LU"[random() % 2], 1, data.at() + to, 1, places + info);
          queue.gemm('N', 'N', 1, 1, 1, -1, one.at(), 1, one.at(), 1, 0, data.at() + to, 1);
          wanted[info] = 1;
        }
      }
    }
    if (round % 2 != 0) queue.memcpy(infos.data(), places, kInfos * sizeof(int));
    EXPECT(sluice_queue_synchronize(queue.get()) != SLUICE_DEVICE_FAILURE);
    EXPECT(data.read() == model && infos == wanted);
  }
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  const std::map<std::string, void (*)(Queue&)> cases{{"solvers", solvers},
                                                      {"shared_pivots", shared_pivots},
                                                      {"failures", failures},
                                                      {"random", random_order}};
  Queue queue(0);
  cases.at(argv[1])(queue);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
