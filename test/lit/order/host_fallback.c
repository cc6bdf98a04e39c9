// A region that runs on the host (if(0), or the initial device) still waits for its predecessors,
// and later device regions see what it wrote.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int x = 1, expected = 1;
  for (int k = 0; k < 18; ++k) {
    const int offload = k % 3 != 1;
    const int device = k % 6 == 5 ? omp_get_initial_device() : omp_get_default_device();
#pragma omp target nowait if (offload) device(device) depend(inout : x) map(tofrom : x)
    {
      const int seen = x;
      pause_us(1000);
      x = (seen * 3 + k) % 100003;
    }
    expected = (expected * 3 + k) % 100003;
  }
#pragma omp taskwait
  EXPECT(x == expected);
}
