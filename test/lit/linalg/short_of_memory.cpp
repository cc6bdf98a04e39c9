// Calls succeed if each has room for its workspace alone. One that has not spoils no other.
// The limit leaves 5 MiB beside the matrices. Only LAPACK's workspace has a known size: 2.5 MiB at
// order 400.
//
// REQUIRES: clang-19, host
// BUILD: %plain_cxx %s -o %t
// RUN: env SLUICE_MEMORY_LIMIT_MIB=13 %run %t 2>&1 | FileCheck %s
// CHECK-NOT: warning
// CHECK: sluice: warning: call 1 of the queue, sluice_dsyevd: device 0 is out of memory
// CHECK-NOT: warning
#include "matrices.h"

using sluice::Queue;

namespace {

constexpr int kQueues = 4, kOrder = 400;
constexpr std::size_t kElementsEach = 1 << 18;

}  // namespace

int main() try {
  Queue first(0);
  auto* const memory =
      static_cast<double*>(omp_target_alloc(kQueues * kElementsEach * sizeof(double), 0));
  std::fill_n(memory, kQueues * kElementsEach, 0);
  const auto solve = [&](Queue& queue, int place, int order, int* info = nullptr) {
    double* const a = memory + place * kElementsEach;
    queue.syevd('V', 'L', order, a + order, order, a, info);
  };
  {
    const Hold hold(first);
    for (int order = 100; order <= kOrder; order += 20) solve(first, 0, order);
  }
  first.synchronize();

  std::vector<Queue> queues;
  while (queues.size() < kQueues) queues.emplace_back(0);
  for (int round = 0; round < 2; ++round) {
    for (int k = 0; k < kQueues; ++k) solve(queues[k], k, kOrder);
  }
  for (Queue& queue : queues) queue.synchronize();

  Queue last(0);
  int too_large = 9, behind_it = 9;
  solve(last, 0, 2 * kOrder, &too_large);
  solve(last, 0, kOrder, &behind_it);
  EXPECT(sluice_queue_synchronize(last.get()) == SLUICE_DEVICE_FAILURE && too_large == -1 &&
         behind_it == 0);
  omp_target_free(memory, 0);
} catch (const std::exception& error) {
  expect(0, __LINE__, error.what());
}
