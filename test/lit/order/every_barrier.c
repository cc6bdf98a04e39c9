// Barriers wait for regions whose parent task has ended. libomp does not do so for detached tasks,
// which is why Sluice hooks barriers.
//
// RUN: %run %t
// RUN: env OMP_CANCELLATION=true %run %t
#include "test.h"

static int x;

static void start_orphan(void) {
#pragma omp task
  {
#pragma omp target nowait map(tofrom : x)
    {
      pause_us(3000);
      ++x;
    }
  }
}

// All threads check before any starts the next region.
static void expect_x(int value) {
  EXPECT(x == value);
#pragma omp barrier
}

int main(int argc, char** argv) {
  for (int threads = 1; threads <= 3; ++threads) {
    int sum = 0;
    x = 0;
#pragma omp parallel num_threads(threads)
    {
#pragma omp single
      start_orphan();
      expect_x(1);

#pragma omp for schedule(dynamic) reduction(+ : sum)
      for (int i = 0; i < 1; ++i) start_orphan();
      expect_x(2);

      int copied = 0;
#pragma omp single copyprivate(copied)
      start_orphan();
      expect_x(3 + copied);

#pragma omp sections
      {
        start_orphan();
      }
      expect_x(4);

#pragma omp taskgroup
      {
#pragma omp masked
        start_orphan();
#pragma omp barrier
        expect_x(5);
      }
#pragma omp masked
      start_orphan();
    }
    EXPECT(x == 6);

#pragma omp parallel num_threads(threads)
    {
#pragma omp masked
      start_orphan();
#pragma omp barrier
      expect_x(7);
#pragma omp cancel parallel if (argc > 1)
    }
  }

  x = 0;
#pragma omp parallel if (argc > 1)
  {
#pragma omp parallel if (argc > 1)
    start_orphan();
    EXPECT(x == 1);
    start_orphan();
  }
  EXPECT(x == 2);

  start_orphan();
#pragma omp barrier
  EXPECT(x == 3);

#pragma omp teams num_teams(1)
#pragma omp parallel num_threads(2)
#pragma omp masked
  start_orphan();
  EXPECT(x == 4);
}
