// A deferred target region depends on a detached task whose event is fulfilled
// by a non-OpenMP thread, as a stream callback would do. The region must see
// what that thread wrote, also outside any parallel region.
//
// RUN: %run %t
#include <pthread.h>

#include "test.h"

static int payload;

static void* callback(void* event) {
  usleep(20000);
  payload += 21;
  omp_fulfill_event(*(omp_event_handle_t*)event);
  return NULL;
}

static void one_round(void) {
  omp_event_handle_t event = (omp_event_handle_t)0;
  pthread_t thread;
  int doubled = 0;
  payload = 0;
#pragma omp task detach(event) depend(out : payload)
  {
  }
  EXPECT(pthread_create(&thread, NULL, callback, &event) == 0);
#pragma omp target nowait depend(in : payload) map(to : payload) map(from : doubled)
  doubled = 2 * payload;
#pragma omp taskwait
  EXPECT(pthread_join(thread, NULL) == 0);
  EXPECT(doubled == 42);
}

int main(void) {
  one_round();
  for (int team = 1; team <= 3; team++) {
#pragma omp parallel num_threads(team)
#pragma omp single
    one_round();
  }
  return 0;
}
