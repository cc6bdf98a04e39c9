// Small calls of one form are merged where they are independent, and only there.
//
// REQUIRES: clang-19
// BUILD: %plain_cxx %s -o %t
// DEFINE: %{counts} = env SLUICE_STATS=1 %run %t
// RUN: %{counts} independent 2>&1 | FileCheck %s -DMERGED=400 -DBATCHES=4
// RUN: env SLUICE_BATCHING=0 %{counts} independent 2>&1 | FileCheck %s -DMERGED=0 -DBATCHES=0
// RUN: env SLUICE_SMALL_KERNELS=0 %run %t independent
// RUN: env SLUICE_SMALL_KERNELS=0 %run %t systems
// RUN: %{counts} systems 2>&1 | FileCheck %s -DMERGED=40 -DBATCHES=2
// RUN: %{counts} dependent 2>&1 | FileCheck %s -DMERGED=4 -DBATCHES=2
// RUN: %{counts} unlike 2>&1 | FileCheck %s -DMERGED=0 -DBATCHES=0
// RUN: %{counts} one_info 2>&1 | FileCheck %s -DMERGED=12 -DBATCHES=4
// RUN: %run %t unaligned
// RUN: %run %t idle
// CHECK: sluice: calls merged: [[MERGED]]{{$}}
// CHECK-NEXT: sluice: batches of merged calls: [[BATCHES]]{{$}}
#include <map>
#include <numeric>
#include <string>

#include "matrices.h"

using sluice::Queue;

namespace {

void independent(Queue& queue) {
  constexpr int kCount = 100, m = 12, n = 4;
  const Matrix shared = noise(n, n);
  const auto tall = several(kCount, [] { return well_conditioned(m, n); });
  const auto right = several(kCount, [] { return noise(m, 2); });
  const auto square = several(kCount, [] { return positive_definite(n); });
  const OnDevice<float> da(tall), db(right);
  const OnDevice<double> ds(shared, 0), products(std::vector(kCount, Matrix(n, n)), 0),
      lower(square, 0), upper(square);
  std::vector<int> infos(kCount, 9), shuffled(kCount);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::ranges::shuffle(shuffled, std::mt19937());
  {
    const Hold hold(queue);
    for (int k = 0; k < kCount; ++k)
      queue.gels('N', m, n, 2, da.at(k), da.ld, db.at(k), db.ld, &infos[k]);
    for (const int k : shuffled)
      queue.gemm('N', 'N', n, n, n, 1, ds.at(), n, lower.at(k), n, 0, products.at(k), n);
    for (int k = kCount; k-- > 0;) queue.potrf('L', n, lower.at(k), lower.ld);
    for (int k = 0; k < kCount; ++k) queue.potrf('U', n, upper.at(k), upper.ld);
  }
  queue.synchronize();
  EXPECT(infos == std::vector<int>(kCount, 0));
  for (int k = 0; k < kCount; ++k) {
    expect_least_squares<float>(tall[k], db.read(k).corner(n, 2), right[k]);
    expect_close<double>(products.read(k), shared * square[k]);
    const Matrix l = lower.read(k), u = upper.read(k);
    expect_close<double>(l.triangle('L') * l.triangle('L').op(), square[k]);
    expect_close<double>(u.triangle('U').op() * u.triangle('U'), square[k]);
    EXPECT(l(0, n - 1) == square[k](0, n - 1) && u(n - 1, 0) == square[k](n - 1, 0));
  }
}

// The last two calls share their pivots, and so are not merged.
void systems(Queue& queue) {
  constexpr int kCount = 20, n = 6;
  const auto general = several(kCount, [] { return noise(n, n); });
  const auto definite = several(kCount, [] { return positive_definite(n); });
  const auto b = several(kCount, [] { return noise(n, 2); });
  const OnDevice<double> dg(general), dd(definite), dx(b), dy(b), again(general), dz(b);
  const OnDevice<int> pivots(std::vector(kCount, Matrix(n, 1))), shared(Matrix(n, 1));
  {
    const Hold hold(queue);
    for (int k = kCount; k-- > 0;) queue.gesv(n, 2, dg.at(k), dg.ld, pivots.at(k), dx.at(k), dx.ld);
    for (int k = 0; k < kCount; ++k) queue.posv('U', n, 2, dd.at(k), dd.ld, dy.at(k), dy.ld);
    for (int k = 0; k < 2; ++k)
      queue.gesv(n, 1, again.at(k), again.ld, shared.at(), dz.at(k), dz.ld);
  }
  queue.synchronize();
  for (int k = 0; k < kCount; ++k) {
    expect_close<double>(general[k] * dx.read(k), b[k], general[k].norm() * dx.read(k).norm());
    expect_close<double>(definite[k] * dy.read(k), b[k]);
  }
  for (int k = 0; k < 2; ++k)
    expect_close<double>(dz.read(k).corner(n, 1), dx.read(k).corner(n, 1));
  EXPECT(shared.read() == pivots.read(1));
}

void dependent(Queue& queue) {
  constexpr int n = 4;
  const Matrix factor = noise(n, n);
  auto x = several(8, [] { return noise(n, n); });
  const OnDevice<double> df(factor, 0), dx(x, 0);
  const auto add_product = [&](int to, int from) {
    queue.gemm('N', 'N', n, n, n, 1, df.at(), n, dx.at(from), n, 1, dx.at(to), n);
    x[to] = x[to] + factor * x[from];
  };
  {
    const Hold hold(queue);
    add_product(1, 0);
    add_product(2, 1);  // Reads what the last wrote.
    add_product(2, 3);  // Writes what the last wrote.
    add_product(3, 4);  // Writes what the last read.
    add_product(5, 4);  // Joins it.
    add_product(6, 3);  // Reads what the last but one wrote.
    add_product(7, 3);  // Joins it.
  }
  queue.synchronize();
  for (int k = 0; k < 8; ++k) expect_close<double>(dx.read(k), x[k]);
}

void unlike(Queue& queue) {
  constexpr int n = 4, kLarge = 130;
  const Matrix a = noise(n, n);
  const OnDevice<double> da(a, 0), dc(std::vector(4, Matrix(n, n)), 0),
      large(std::vector(2, identity(kLarge, kLarge)));
  {
    const Hold hold(queue);
    queue.gemm('N', 'N', n, n, n, 1, da.at(), n, da.at(), n, 0, dc.at(0), n);
    queue.gemm('N', 'N', n, n, n, 2, da.at(), n, da.at(), n, 0, dc.at(1), n);
    queue.gemm('N', 'T', n, n, n, 2, da.at(), n, da.at(), n, 0, dc.at(2), n);
    queue.gemm('N', 'T', n, n, 1, 2, da.at(), n, da.at(), n, 0, dc.at(3), n);
    for (int k = 0; k < 2; ++k) queue.potrf('L', kLarge, large.at(k), large.ld);
  }
  queue.synchronize();
  expect_close<double>(dc.read(0), a * a);
  expect_close<double>(dc.read(1), 2 * (a * a));
  expect_close<double>(dc.read(2), 2 * (a * a.op()));
  expect_close<double>(dc.read(3), 2 * (a.corner(n, 1) * a.corner(n, 1).op()));
}

// Calls that share an info leave it as the last one does.
void one_info(Queue& queue) {
  constexpr int n = 4;
  auto a = several(n, [] { return positive_definite(n); });
  for (int k = 0; k < n; ++k) a[k](k, k) = -1;
  const OnDevice<double> first(a), second(a), third(a);
  const OnDevice<int> shared(Matrix(1, 1)), in_turn(Matrix(2, 1));
  int on_host = 0;
  {
    const Hold hold(queue);
    for (int k = 0; k < n; ++k) queue.potrf('L', n, first.at(k), first.ld, &on_host);
    for (int k = 0; k < n; ++k) queue.potrf('L', n, second.at(k), second.ld, shared.at());
    for (int k = 0; k < n; ++k) queue.potrf('U', n, third.at(k), third.ld, in_turn.at() + k % 2);
  }
  EXPECT(sluice_queue_synchronize(queue.get()) == SLUICE_NUMERICAL_FAILURE);
  EXPECT(on_host == n && shared.read()(0, 0) == n);
  EXPECT(in_turn.read().values == std::vector<double>({n - 1, n}));
}

// With this gap, the matrices begin at every multiple of their elements' size.
void unaligned(Queue& queue) {
  constexpr int kCount = 8, n = 64;
  const auto a = several(kCount, [] { return noise(n + 1, n); });
  const OnDevice<float> da(a), dc(std::vector(kCount, Matrix(n + 1, n)));
  {
    const Hold hold(queue);
    for (int k = 0; k < kCount; ++k)
      queue.gemm('N', 'N', n + 1, n, n, 1, da.at(k), da.ld, da.at(k), da.ld, 0, dc.at(k), dc.ld);
  }
  queue.synchronize();
  for (int k = 0; k < kCount; ++k) expect_close<float>(dc.read(k), a[k] * a[k].corner(n, n));
}

// Nothing tells the queue that no more calls will come.
void idle(Queue& queue) {
  const OnDevice<double> three(Matrix(1, 1, 3));
  auto* const product = static_cast<double*>(llvm_omp_target_alloc_host(sizeof(double), 0));
  *product = 0;
  queue.gemm('N', 'N', 1, 1, 1, 1, three.at(), 1, three.at(), 1, 0, product, 1);
  EXPECT(await_flag(reinterpret_cast<int*>(product) + 1, 1));  // The half with the exponent.
  queue.synchronize();
  EXPECT(*product == 9);
  llvm_omp_target_free_host(product, 0);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  const std::map<std::string, void (*)(Queue&)> cases{{"independent", independent},
                                                      {"systems", systems},
                                                      {"dependent", dependent},
                                                      {"unlike", unlike},
                                                      {"one_info", one_info},
                                                      {"unaligned", unaligned},
                                                      {"idle", idle}};
  Queue queue(0);
  cases.at(argv[1])(queue);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
