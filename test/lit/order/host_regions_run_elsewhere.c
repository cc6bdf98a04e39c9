// Once Sluice knows that a deferred region runs on the host, creating it does not block. Host code
// in such a region waits for its own tasks only.
//
// RUN: %run %t
#include "test.h"

static int flag, in_time;

static void on_host(int offload, int device, int wanted) {
#pragma omp target nowait if (offload) device(device) map(tofrom : flag, in_time)
  in_time += await_flag(&flag, wanted);
}

int main(void) {
  on_host(0, 0, 0);
#pragma omp taskwait
  on_host(0, 0, 1);
  __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
  on_host(1, omp_get_initial_device(), 2);
  __atomic_store_n(&flag, 2, __ATOMIC_RELAXED);
#pragma omp taskwait
  EXPECT(in_time == 3);

  omp_event_handle_t later = (omp_event_handle_t)0;
#pragma omp task detach(later)
  {
  }
#pragma omp target nowait if (0) map(tofrom : in_time)
  {
#pragma omp task shared(in_time)
    ++in_time;
#pragma omp taskwait
  }
  omp_fulfill_event(later);
#pragma omp taskwait
  EXPECT(in_time == 4);
}
