// A deferred region's scalars, pointers and section bounds are fixed when the
// construct is encountered. Returning from the function and reusing its frame
// before the region runs must not change the result.
//
// RUN: %run %t
#include "test.h"

static int gate;

static __attribute__((noinline)) void enqueue(int* out, int first, int count) {
#pragma omp target nowait depend(in : gate) map(from : out[first : count])
  for (int i = 0; i < count; i++) out[first + i] = 2 * (first + i);
}

int main(void) {
  int out[64] = {0};
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : gate)
    usleep(50000);
    for (int first = 0; first < 64; first += 4) enqueue(out, first, 4);
  }
  for (int i = 0; i < 64; i++) EXPECT(out[i] == 2 * i);
  return 0;
}
