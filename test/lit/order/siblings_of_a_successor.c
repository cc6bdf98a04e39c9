// When a successor continues on a region's stream, the region's other successors, and a taskwait
// on it, wait for the region alone. The first successor here waits for the second.
//
// REQUIRES: overlap
// RUN: %run %t
#include "test.h"

static int flag, seen, token;

static void run(int pause, int await, int raise, const int* out) {
#pragma omp target nowait depend(in : token) depend(out : out[0]) map(alloc : flag, seen)
  {
    pause_us(pause);
    if (await) seen += await_flag(&flag, await);
    if (raise) __atomic_store_n(&flag, raise, __ATOMIC_RELAXED);
  }
}

int main(void) {
  int first = 0, second = 0;
#pragma omp target data map(tofrom : flag, seen)
  {
    run(20000, 0, 0, &token);
    run(0, 1, 0, &first);
    run(0, 0, 1, &second);
#pragma omp taskwait

    run(20000, 0, 0, &token);
    run(0, 2, 0, &first);
#pragma omp task if (0) depend(in : token)
    flag = 2;
#pragma omp target update to(flag)
#pragma omp taskwait
  }
  EXPECT(seen == 2);
}
