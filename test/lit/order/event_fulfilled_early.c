// A detached predecessor is completed by another thread just before the region is created. libomp
// then has no incomplete child, yet holds the region back: the taskwait still has to wait for it.
//
// RUN: %run %t
#include <pthread.h>

#include "test.h"

static void* fulfil(void* event) {
  omp_fulfill_event(*(omp_event_handle_t*)event);
  return NULL;
}

static void scenario(void) {
  int x = 0;
  omp_event_handle_t event = (omp_event_handle_t)0;
  pthread_t thread;
#pragma omp task detach(event) depend(out : x)
  {
  }
  EXPECT(pthread_create(&thread, NULL, fulfil, &event) == 0 && pthread_join(thread, NULL) == 0);
#pragma omp target nowait depend(inout : x) map(tofrom : x)
  x = 1;
#pragma omp taskwait
  EXPECT(x == 1);
}

int main(void) {
  for (int round = 0; round < 200; ++round) {
    scenario();
#pragma omp parallel num_threads(1 + round % 2)
#pragma omp single
    scenario();
  }
}
