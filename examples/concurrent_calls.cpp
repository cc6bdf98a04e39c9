// Threads that call gemm, gemv, potrf, potrs and nrm2 at the same time. Each has a queue, and needs
// no lock, handle or workspace. No call waits, not even nrm2, whose result goes to a local
// variable.
#include <omp.h>

#include <cmath>
#include <cstdio>
#include <sluice/queue.hpp>
#include <vector>

namespace {

constexpr int n = 256;

/// Solves (g g') x = g g' e for x, and returns how far that is from e, which is all ones.
double solve(int seed) {
  std::vector<double> host(n * n + n, 1.0);
  for (std::size_t i = 0; i < std::size_t{n} * n; ++i) {
    host[i] = std::sin(seed + static_cast<double>(i)) + (i % (n + 1) == 0 ? n : 0);
  }
  const int device = omp_get_default_device();
  sluice::Queue queue(device);
  auto* const g = static_cast<double*>(omp_target_alloc(2 * host.size() * sizeof(double), device));
  double* const e = g + std::size_t{n} * n;
  double* const a = e + n;
  double* const x = a + std::size_t{n} * n;

  double error = 0;
  queue.memcpy(g, host.data(), host.size() * sizeof(double));
  queue.gemm('N', 'T', n, n, n, 1, g, n, g, n, 0, a, n);
  queue.gemv('N', n, n, 1, a, n, e, 1, 0, x, 1);
  queue.potrf('L', n, a, n);
  queue.potrs('L', n, 1, a, n, x, n);
  queue.axpy(n, -1, e, 1, x, 1);
  queue.nrm2(n, x, 1, &error);
  queue.synchronize();  // This would throw if a were not positive definite.

  omp_target_free(g, device);
  return error;
}

}  // namespace

int main() {
  constexpr int kSystems = 8;
  int solved = 0;
#pragma omp parallel for num_threads(kSystems) reduction(+ : solved)
  for (int k = 0; k < kSystems; ++k) {
    try {
      solved += solve(k) < 1e-10;
    } catch (const sluice::Failure& failure) {
      std::fprintf(stderr, "%s\n", failure.what());
    }
  }
  std::printf("solved %d of %d systems\n", solved, kSystems);
  return solved == kSystems ? 0 : 1;
}
