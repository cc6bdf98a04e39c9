// With no dependence at all, a region still waits for the copy that fills its data, and the last
// release waits for the region.
//
// RUN: %run %t
#include "test.h"

enum { kLength = 4 << 20 };

int main(void) {
  int* v = malloc(kLength * sizeof *v);
  for (int round = 1; round <= 4; ++round) {
    v[kLength - 1] = round;
#pragma omp target enter data nowait map(to : v[0 : kLength])
#pragma omp target nowait map(tofrom : v[0 : kLength])
    {
      const int seen = v[kLength - 1];
      pause_us(20000);
      v[0] = seen * 10;
    }
#pragma omp target exit data map(from : v[0 : kLength])
#pragma omp taskwait
    EXPECT(v[0] == round * 10);
  }

#pragma omp target enter data map(to : v[0 : 1])
#pragma omp target nowait map(tofrom : v[0 : 1])
  {
    pause_us(20000);
    v[0] = -1;
  }
#pragma omp target exit data map(from : v[0 : 1])
#pragma omp taskwait
  EXPECT(v[0] == -1);
  free(v);
}
