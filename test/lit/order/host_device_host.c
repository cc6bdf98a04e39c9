// A detached host task, a region and a host task form a chain, and the creating thread completes
// the first only afterwards. Neither creation may block, in serial code or in a team.
//
// RUN: %run %t
#include "test.h"

static void chain(void) {
  int x = 0, y = 0, z = 0;
  omp_event_handle_t ready = (omp_event_handle_t)0;
#pragma omp task detach(ready) depend(out : x)
  {
  }
#pragma omp target nowait depend(in : x) depend(out : y) map(to : x) map(from : y)
  {
    pause_us(500);
    y = x + 1;
  }
#pragma omp task depend(in : y) shared(y, z)
  z = 2 * y;
  x = 20;
  omp_fulfill_event(ready);
#pragma omp taskwait
  EXPECT(z == 42);
}

int main(void) {
  for (int round = 0; round < 20; ++round) {
    chain();
#pragma omp parallel num_threads(1 + round % 2)
#pragma omp single
    chain();
  }
}
