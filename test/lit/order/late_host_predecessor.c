// The predecessor is a detached host task that the same thread completes later: creating the
// region must not block, and the region must not start early.
//
// RUN: %run %t
#include "test.h"

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int round = 0; round < 4; ++round) {
    int x = 0, y = 0;
    omp_event_handle_t ready = (omp_event_handle_t)0;
#pragma omp task detach(ready) depend(out : x)
    {
    }
#pragma omp target nowait depend(in : x) depend(out : y) map(to : x) map(from : y)
    y = x + 1;
#pragma omp target nowait depend(inout : y) map(tofrom : y)
    y *= 2;
    usleep(5000);
    x = 20;
    omp_fulfill_event(ready);
#pragma omp taskwait
    EXPECT(y == 42);
  }
}
