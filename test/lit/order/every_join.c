// Each construct that waits for tasks also waits for a deferred region.
//
// RUN: %run %t
#include "test.h"

static void start(int* x) {
  *x = 0;
#pragma omp target nowait depend(out : x[0]) map(from : x[0 : 1])
  {
    pause_us(5000);
    x[0] = 1;
  }
}

int main(void) {
  int x, y;
  for (int round = 0; round < 3; ++round) {
#pragma omp taskgroup
    start(&x);
    EXPECT(x == 1);

    start(&x);
#pragma omp taskwait depend(in : x)
    EXPECT(x == 1);

    start(&x);
#pragma omp task if (0) depend(in : x) shared(x)
    EXPECT(x == 1);

    start(&x);
#pragma omp target depend(in : x) map(to : x) map(from : y)
    y = x;
    EXPECT(y == 1);

    for (int threads = 1; threads <= 2; ++threads) {
#pragma omp parallel num_threads(threads)
#pragma omp masked
      start(&x);
      EXPECT(x == 1);
    }

#pragma omp parallel num_threads(2)
    {
#pragma omp masked
      start(&x);
#pragma omp barrier
      EXPECT(x == 1);
    }

#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp taskgroup
#pragma omp task shared(x)
      start(&x);  // outlives the task that created it
      EXPECT(x == 1);

      start(&x);
#pragma omp task depend(in : x) shared(x, y)
      y = x + 1;
#pragma omp taskwait
      EXPECT(y == 2);
    }
  }
}
