// The _async routines return while their predecessor still runs, and follow it on the device.
//
// REQUIRES: overlap
// RUN: %run %t
#include "test.h"

enum { N = 1000 };

int main(void) {
  const int host = omp_get_initial_device();
  int* flag = llvm_omp_target_alloc_host(sizeof(int), 0);
  int* a = omp_target_alloc(N * sizeof(int), 0);
  int* b = omp_target_alloc(N * sizeof(int), 0);
  int seen[N], again[N], count = 0;
  omp_depend_t chain;
#pragma omp depobj(chain) depend(inout : a)

  for (int round = 0; round < 3; ++round) {
    *flag = 0;
#pragma omp target nowait is_device_ptr(flag, a) depend(depobj : chain)
    {
      const int signalled = await_flag(flag, 1);
      for (int i = 0; i < N; ++i) a[i] = signalled ? i + round : -7;
    }
    EXPECT(omp_target_memset_async(a + 1, 0xff, sizeof(int), 0, 1, &chain) == a + 1);
    EXPECT(omp_target_memcpy_async(b, a, sizeof seen, 0, 0, 0, 0, 1, &chain) == 0);
    EXPECT(omp_target_memcpy_async(seen, b, sizeof seen, 0, 0, host, 0, 1, &chain) == 0);
    EXPECT(omp_target_memcpy_async(again, seen, sizeof seen, 0, 0, host, host, 1, &chain) == 0);
    EXPECT(omp_target_memset_async(seen, 0, sizeof(int), host, 1, &chain) == seen);
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
    EXPECT(seen[0] == 0 && again[0] == round && again[1] == -1 && again[N - 1] == N - 1 + round);
  }

  // A region whose input arrives by a copy is not enqueued before it.
  for (int round = 1; round < 4; ++round) {
#pragma omp target nowait is_device_ptr(a) depend(depobj : chain)
    {
      pause_us(2000);
      a[0] = round;
    }
    EXPECT(omp_target_memcpy_async(&count, a, sizeof count, 0, 0, host, 0, 1, &chain) == 0);
#pragma omp target nowait map(to : count) map(from : seen[0 : 1]) depend(depobj : chain)
    seen[0] = count;
#pragma omp taskwait
    EXPECT(seen[0] == round);
  }

  // Without dependences, a join is what waits.
  EXPECT(omp_target_memset_async(b, 1, sizeof(int), 0, 0, NULL) == b);
#pragma omp taskwait
#pragma omp taskgroup
  EXPECT(omp_target_memcpy_async(&count, b, sizeof count, 0, 0, host, 0, 0, NULL) == 0);
  EXPECT(count == 0x01010101);
}
