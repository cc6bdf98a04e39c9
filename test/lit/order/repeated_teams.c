// Thousands of short parallel regions, each with a region and its host successor, joined only by
// the region's end. A runtime that gates the successor with a detached task hangs or aborts libomp
// here.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int x = 0, seen = 0;
  for (int round = 1; round <= 3000; ++round) {
#pragma omp parallel num_threads(2)
#pragma omp single nowait
    {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
      ++x;
#pragma omp task depend(in : x) shared(x, seen)
      seen = x;
    }
    EXPECT(seen == round);
  }
}
