// Calls that were queued behind a host task count as unfinished work once that task has ended, and
// a thread that waits for them runs the host task, even if it is not its own child.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
#include <sluice/linalg.h>

#include "test.h"

enum { kCalls = 12 };

static void count_slowly(void* interop, void* count) {
  (void)interop;
  usleep(2000);
  ++*(int*)count;
}

static void pause_waits_for_all(void) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t ready = (omp_event_handle_t)0;
  sluice_queue queue = NULL, other = NULL;
  int count = 0;
#pragma omp interop init(targetsync : object)
  EXPECT(!sluice_queue_create_from_interop(object, &queue) && !sluice_queue_create(0, &other));
#pragma omp task detach(ready) depend(out : count)
  {
  }
#pragma omp interop use(object) nowait depend(in : count)
  for (int k = 0; k < kCalls; ++k)
    EXPECT(!sluice_call(count_slowly, &count, queue) && !sluice_queue_wait(other, queue));
  omp_fulfill_event(ready);
#pragma omp taskwait
  EXPECT(!omp_pause_resource(omp_pause_soft, 0) && count == kCalls);
  EXPECT(!sluice_queue_destroy(queue) && !sluice_queue_destroy(other));
#pragma omp interop destroy(object)
}

static void wait_for_grandchild(void) {
  omp_interop_t object = omp_interop_none;
  sluice_queue queue = NULL;
  int count = 0;
#pragma omp interop init(targetsync : object)
  EXPECT(!sluice_queue_create_from_interop(object, &queue));
#pragma omp task shared(count, object)
  {
#pragma omp task depend(out : count) shared(count)
    count = 10;
#pragma omp interop use(object) nowait depend(in : count)
    EXPECT(!sluice_call(count_slowly, &count, queue));
  }
#pragma omp taskwait
  EXPECT(!sluice_queue_destroy(queue) && count == 11);
#pragma omp interop destroy(object)
}

int main(void) {
  pause_waits_for_all();
#pragma omp parallel num_threads(2)
  wait_for_grandchild();
}
