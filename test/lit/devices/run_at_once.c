// One thread keeps all devices busy: a region on each waits until all the others have begun.
//
// RUN: %several %run %t
#include "test.h"

enum { kMost = 16 };

static void meet(int devices, int* begun, int* met, int round) {
  for (int d = 0; d < devices; ++d) {
#pragma omp target device(d) nowait is_device_ptr(begun, met)
    {
      __atomic_store_n(&begun[d], round, __ATOMIC_RELAXED);
      met[d] = 0;
      for (int other = 0; other < devices; ++other) met[d] += await_flag(&begun[other], round);
    }
  }
#pragma omp taskwait
}

int main(void) {
  const int devices = omp_get_num_devices();
  EXPECT(devices > 1 && devices <= kMost);
  int* const flags = llvm_omp_target_alloc_host(sizeof(int) * 2 * kMost, 0);
  for (int k = 0; k < 2 * kMost; ++k) flags[k] = 0;
  meet(devices, flags, flags + kMost, 0);  // Starts the devices.
  meet(devices, flags, flags + kMost, 1);
  for (int d = 0; d < devices; ++d) EXPECT(flags[kMost + d] == devices);
  llvm_omp_target_free_host(flags, 0);
}
