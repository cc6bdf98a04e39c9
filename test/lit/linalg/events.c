// An event on a queue of calls lies behind the earlier calls and their results, and no later ones.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %several %run %t
#include <sluice/events.h>

#include "test.h"

static int released;

static void await_release(void* interop, void* data) {
  (void)interop, (void)data;
  EXPECT(await_flag(&released, 1));
}

static int is_reached(sluice_event event) {
  int reached = -1;
  EXPECT(!sluice_event_query(event, &reached));
  return reached;
}

int main(void) {
  sluice_event event = NULL;
  EXPECT(!sluice_event_create(&event));
  sluice_queue queue = NULL;
  double three = -3, norm = 0, *x = NULL;
  EXPECT(!sluice_queue_create(1, &queue) && !sluice_allocate(1, sizeof *x, (void**)&x));
  EXPECT(!sluice_call(await_release, NULL, queue) && !sluice_memcpy(x, &three, sizeof *x, queue));
  EXPECT(!sluice_dnrm2(1, x, 1, &norm, queue) && !sluice_event_record(event, queue) &&
         !is_reached(event));
  __atomic_store_n(&released, 1, __ATOMIC_RELEASE);
  EXPECT(!sluice_event_synchronize(event) && is_reached(event) && norm == 3);

  // It does not wait for later calls, and asking is enough to bring it on.
  __atomic_store_n(&released, 0, __ATOMIC_RELAXED);
  EXPECT(!sluice_event_record(event, queue) && !sluice_call(await_release, NULL, queue));
  while (!is_reached(event)) usleep(100);
  __atomic_store_n(&released, 1, __ATOMIC_RELEASE);
  EXPECT(!sluice_queue_destroy(queue) && !sluice_free(x) && !sluice_event_destroy(event));
}
