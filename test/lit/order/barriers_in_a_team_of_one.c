// libomp 19 by itself aborts at the last barrier here, if a detachable task came before the first.
// On the slow path, Sluice's own tasks are detachable.
//
// RUN: %run %t
// RUN: env SLUICE_SCHEDULER=libomp %run %t
#include "test.h"

static void barriers(void) {
#pragma omp barrier
#pragma omp parallel num_threads(1)
  {
#pragma omp barrier
  }
#pragma omp barrier
}

int main(void) {
  int x = 0;
#pragma omp target nowait map(tofrom : x)
  x += 1;
  barriers();
  EXPECT(x == 1);

  omp_event_handle_t event = (omp_event_handle_t)0;
#pragma omp task detach(event) depend(out : x) shared(x)
  x *= 10;
#pragma omp target nowait depend(inout : x) map(tofrom : x)
  x += 2;
  omp_fulfill_event(event);
  barriers();
  EXPECT(x == 12);
}
