// Events mark places, and timers measure each device's work. The only times that are checked are
// those that follow from order: a span is at least as long as the work within it, and at most as
// long as the host's wait around it.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %several %run %t | FileCheck %s
#include <sluice/events.h>

#include "test.h"

enum { kMost = 16, kMicroseconds = 5000 };

// Allows for the resolution of a GPU's clock.
static const double kWork = 0.98e-6 * kMicroseconds;

static void refused(sluice_status status) {
  EXPECT(status == SLUICE_INVALID_ARGUMENT);
  puts(sluice_last_error());
}

static void nap(void* interop, void* data) {
  (void)interop, (void)data;
  usleep(kMicroseconds);
}

static void do_nothing(void* data) { (void)data; }

static void work(int device, const int* tag) {
  (void)tag;
#pragma omp target device(device) nowait depend(inout : *tag)
  pause_us(kMicroseconds);
}

static int is_reached(sluice_event event) {
  int reached = -1;
  EXPECT(!sluice_event_query(event, &reached));
  return reached;
}

enum Use { kStream, kQueue, kBoth, kUses };

static void on_an_object(sluice_event start, sluice_event stop, enum Use use,
                         int behind_host_task) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t ready = (omp_event_handle_t)0;
  const int tag = 0, has_queue = use == kQueue || use == kBoth;
  double seconds = 0;
  const double before = omp_get_wtime();
#pragma omp interop init(targetsync : object) device(1)
  if (has_queue) EXPECT(!sluice_enqueue_blocking_function(object, nap, NULL));
  if (use == kBoth) EXPECT(!sluice_enqueue_host_function(object, do_nothing, NULL));
  EXPECT(!sluice_event_record_on_interop(start, object));
#pragma omp interop use(object) nowait depend(out : tag)
  if (behind_host_task) {
#pragma omp task detach(ready) depend(inout : tag)
    {
    }
  }
  work(0, &tag);
#pragma omp interop use(object) nowait depend(in : tag)
  if (has_queue) EXPECT(!sluice_enqueue_blocking_function(object, nap, NULL));
  EXPECT(!sluice_event_record_on_interop(stop, object));
  if (behind_host_task) {
    EXPECT(!is_reached(stop));
    omp_fulfill_event(ready);
  }
  EXPECT(!sluice_event_elapsed(start, stop, &seconds));
  EXPECT(seconds >= kWork && seconds <= omp_get_wtime() - before);
#pragma omp interop destroy(object)
#pragma omp taskwait
}

static void poll_behind_own_task(void) {
  omp_interop_t object = omp_interop_none;
  sluice_event event = NULL;
  int done = 0;
#pragma omp interop init(targetsync : object) device(1)
#pragma omp task depend(out : done) shared(done)
  done = 1;
#pragma omp interop use(object) nowait depend(in : done)
  EXPECT(!sluice_event_create(&event) && !sluice_event_record_on_interop(event, object));
  while (!is_reached(event)) usleep(100);
  EXPECT(done && !sluice_event_destroy(event));
#pragma omp interop destroy(object)
}

static void timers(void) {
  const int tags[4] = {0};
  double outer[kMost], inner[kMost];
  sluice_timer around = NULL, within = NULL;
  const double before = omp_get_wtime();
  EXPECT(!sluice_timer_start(&around));
  for (int k = 0; k < 3; ++k) work(0, &tags[0]);
#pragma omp taskwait
  usleep(4 * kMicroseconds);

  // These overlap, and count once. Nothing but the timer waits for them.
  const double middle = omp_get_wtime();
  EXPECT(!sluice_timer_start(&within));
  for (int k = 0; k < 4; ++k) work(1, &tags[k]);
  // CHECK: sluice_timer_stop: count is 1, but there are {{[0-9]+}} devices
  refused(sluice_timer_stop(within, inner, 1));
  EXPECT(!sluice_timer_stop(within, inner, kMost));
  EXPECT(inner[0] == 0 && inner[1] >= kWork && inner[1] <= omp_get_wtime() - middle);

  // So many that the timer has to sum up as it goes.
  for (int k = 0; k < 1000; ++k) {
#pragma omp target device(1)
    pause_us(10);
  }
  EXPECT(!sluice_timer_stop(around, outer, kMost));
  EXPECT(outer[0] >= 3 * kWork && outer[0] <= middle - before - 4 * kWork);
  EXPECT(outer[1] >= inner[1] + 1000 * 8e-6 && outer[1] <= omp_get_wtime() - middle);
  // CHECK-NEXT: sluice_timer_stop: timer was never created, or is destroyed
  refused(sluice_timer_stop(around, outer, kMost));
#pragma omp taskwait
}

int main(void) {
  sluice_event start = NULL, stop = NULL;
  timers();
  EXPECT(!sluice_event_create(&start) && !sluice_event_create(&stop));
  // CHECK-NEXT: sluice_event_synchronize: event has never been recorded
  refused(sluice_event_synchronize(stop));
  for (enum Use use = kStream; use < kUses; ++use) {
    for (int behind = 0; behind < 2; ++behind) on_an_object(start, stop, use, behind);
  }
#pragma omp parallel num_threads(2)
  poll_behind_own_task();
  EXPECT(!sluice_event_destroy(start) && !sluice_event_destroy(stop) &&
         !sluice_event_destroy(NULL));
  // CHECK-NEXT: sluice_event_destroy: event was never created, or is destroyed
  refused(sluice_event_destroy(stop));
}
