// A chain that is far longer than the ring waits for room, and loses no packet.
//
// RUN: env LIBOMPTARGET_AMDGPU_HSA_QUEUE_SIZE=64 %run %t
#include "test.h"

int main(void) {
  enum { kRegions = 500 };
  int count = 0;
#pragma omp target data map(count)
  {
    for (int k = 0; k < kRegions; ++k) {
#pragma omp target nowait map(alloc : count) depend(inout : count)
      {
        if (k == 0) pause_us(50000);
        count += count == k;
      }
    }
#pragma omp taskwait
  }
  EXPECT(count == kRegions);
}
