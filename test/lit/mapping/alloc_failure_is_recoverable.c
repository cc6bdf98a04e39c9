// omp_target_alloc returns NULL for a size no device can supply, and the device
// stays usable afterwards for allocation and for deferred regions.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int dev = omp_get_default_device();
  for (int round = 1; round <= 3; round++) {
    EXPECT(omp_target_alloc((size_t)1 << 60, dev) == NULL);
    int *mem = omp_target_alloc(1024, dev), out = 0;
    EXPECT(mem);
#pragma omp target nowait is_device_ptr(mem) map(from : out)
    out = mem[3] = round;
#pragma omp taskwait
    EXPECT(out == round);
    omp_target_free(mem, dev);
  }
  return 0;
}
