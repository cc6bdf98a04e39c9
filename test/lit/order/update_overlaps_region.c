// Beyond the specification: an update with no dependence on a running region does not wait for it,
// even on the same array. The region waits, for a bounded time, for the value that the update
// brings.
//
// REQUIRES: overlap
// RUN: %run %t
#include "test.h"

int main(void) {
  int a[2] = {0, 0};
#pragma omp target data map(tofrom : a)
  {
#pragma omp target nowait map(alloc : a)
    for (int ms = 0; ms < 3000 && !a[1]; ++ms) {
      pause_us(1000);
      a[1] = *(volatile int*)&a[0];
    }
    usleep(20000);
    a[0] = 1;
#pragma omp target update to(a[0 : 1])
#pragma omp taskwait
  }
  EXPECT(a[1] == 1);
}
