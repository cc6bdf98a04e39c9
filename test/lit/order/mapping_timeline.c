// With no dependence at all, a region still waits for the copy that fills its data, and the last
// release waits for the region, or for an update.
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

  // The next mapping of this size gets the same device memory.
  int* next = malloc(kLength * sizeof *next);
  for (int round = 1; round <= 4; ++round) {
    int last = 0;
    v[kLength - 1] = -1;
#pragma omp target enter data map(alloc : v[0 : kLength])
#pragma omp target update nowait to(v[0 : kLength])
#pragma omp target exit data map(release : v[0 : kLength])
#pragma omp target map(alloc : next[0 : kLength]) map(from : last)
    {
      volatile int* const word = &next[kLength - 1];
      *word = round;
      pause_us(30000);
      last = *word;
    }
#pragma omp taskwait
    EXPECT(last == round);
  }
  free(next);
  free(v);
}
