// A wait that stays stuck behind a gate says once what it waits for, and what to do. The second
// thread ends the wait when it has seen that.
//
// BUILD: %cc %s -gline-tables-only -o %t
// RUN: %run %t %t.err 2> %t.err
// RUN: FileCheck %s --implicit-check-not=sluice: < %t.err
#include <pthread.h>
#include <sys/stat.h>

#include "test.h"

static omp_event_handle_t event;

static void* fulfil_after_warning(void* path) {
  struct stat file = {0};
  while (stat(path, &file) == 0 && file.st_size == 0) pause_us(10000);
  omp_fulfill_event(event);
  return NULL;
}

int main(int argc, char** argv) {
  int token = 0;
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t own = (omp_event_handle_t)0;
#pragma omp task detach(own) depend(out : token)
  {
  }
  event = own;
  // CHECK: sluice: warning: interop at {{.*}}stuck_wait_warns.c:[[#@LINE+1]] has waited 5 s for the event of a detached task{{.*}}omp_fulfill_event
#pragma omp interop init(targetsync : object) nowait depend(in : token)
#pragma omp interop use(object) nowait
  pthread_t other;
  EXPECT(pthread_create(&other, NULL, fulfil_after_warning, argv[1]) == 0);
#pragma omp interop destroy(object)
  EXPECT(pthread_join(other, NULL) == 0);
}
