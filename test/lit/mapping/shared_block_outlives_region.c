// A region's small maps share one block of device memory. If another thread takes a reference to
// one of them meanwhile, that one stays intact after the region has released the others.
//
// REQUIRES: overlap
// RUN: %run %t
#include <pthread.h>

#include "test.h"

enum { kLarge = 1 << 20 };

static int kept[4], other[4];
static char large[kLarge];  // With this, the region keeps its maps until its kernel has ended.

static void* keep(void* argument) {
  int* const flags = argument;
  EXPECT(await_flag(&flags[0], 1));
#pragma omp target enter data map(to : kept)
  __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE);
  return NULL;
}

int main(void) {
  int* const flags = llvm_omp_target_alloc_host(2 * sizeof(int), 0);
  flags[0] = flags[1] = 0;
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, keep, flags) == 0);
#pragma omp target is_device_ptr(flags) map(to : kept, other, large)
  {
    __atomic_store_n(&flags[0], 1, __ATOMIC_RELAXED);
    kept[3] = await_flag(&flags[1], 1) ? 7 + other[0] + large[0] : -1;
  }
  pthread_join(thread, NULL);
  EXPECT(omp_target_is_present(kept, 0) && !omp_target_is_present(other, 0));

  for (int k = 0; k < 20; ++k) {
    int a[4] = {1, 1, 1, 1}, b[4] = {2, 2, 2, 2};
#pragma omp target map(tofrom : a, b)
    a[3] = b[3] = 3;
  }
#pragma omp target exit data map(from : kept)
  EXPECT(kept[3] == 7);
}
