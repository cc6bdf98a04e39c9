// Whatever can tell that regions are held back sends them on. With a hold of ten minutes, any that
// did not would hang. What only looks from outside is served by the hold's end.
//
// RUN: env SLUICE_STATS=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 SLUICE_REPLAY_HOLD_US=300000 %run %t unprompted 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNPROMPTED
//
// Each of the 14 loops has sent four graphs, and so had regions held when it ended.
// CHECK: sluice: replays: 56
// UNPROMPTED: sluice: graphs made: 1
#include <pthread.h>

#include "test.h"

static int* count;  // On the device.
static int made;
static char token;

static int seen(void) {
  int value = -1;
  omp_target_memcpy(&value, count, sizeof value, 0, 0, omp_get_initial_device(), 0);
  return value;
}

static void loop(int regions) {
  int* const on_device = count;
  for (int k = 0; k < regions; ++k, ++made) {
    const int turn = made;
#pragma omp target nowait depend(inout : token) is_device_ptr(on_device)
    *on_device += *on_device == turn;
  }
}

static void* loop_in_thread(void* unused) { return loop(90), unused; }
static void check(void) { EXPECT(seen() == made); }

static void watch_until_all_have_run(void) {
  for (int ms = 0; ms < 20000 && seen() < made; ++ms) pause_us(1000);
  check();
}

static void joins(void) {
  loop(90);
#pragma omp taskwait depend(in : token)
  check();
#pragma omp taskwait
#pragma omp taskgroup
  loop(90);
  check();
#pragma omp parallel num_threads(2)
  {
#pragma omp single
    loop(90);
    check();
#pragma omp barrier
#pragma omp masked
    loop(90);
  }
  check();
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, loop_in_thread, NULL) == 0);
  pthread_join(thread, NULL);
  check();
#pragma omp taskwait
  loop(90);
#pragma omp taskwait
  check();
}

static void successors(void) {
  int* const on_device = count;
  int value = 0;
  loop(90);
#pragma omp task depend(in : token)
  check();
#pragma omp taskwait
  loop(90);
#pragma omp target depend(in : token) is_device_ptr(on_device) map(from : value)
  value = *on_device;
  EXPECT(value == made);
#pragma omp taskwait
  loop(90);
#pragma omp target nowait depend(in : token) if (0)
  check();
#pragma omp taskwait

  omp_interop_t object = omp_interop_none;
  loop(90);
#pragma omp interop init(targetsync : object) depend(in : token)
#pragma omp interop destroy(object)
  check();
#pragma omp taskwait
}

// Once a gate is closed, a call of the program's may keep any more launches from the device.
static void gate(void) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t event = (omp_event_handle_t)0;
#pragma omp interop init(targetsync : object)
  loop(90);
#pragma omp task detach(event) depend(out : event)
  {
  }
#pragma omp interop use(object) nowait depend(in : event)
  watch_until_all_have_run();
  omp_fulfill_event(event);
#pragma omp taskwait
#pragma omp interop destroy(object)
}

int main(int argc, char** argv) {
  count = omp_target_memset(omp_target_alloc(sizeof *count, 0), 0, sizeof *count, 0);
  loop(1);
#pragma omp taskwait
  if (argc > 1) {
    loop(90);
    watch_until_all_have_run();
    return 0;
  }
  joins();
  successors();
  gate();
  loop(90);
  EXPECT(omp_pause_resource(omp_pause_soft, 0) == 0);
  check();
#pragma omp taskwait
  loop(90);
  EXPECT(omp_pause_resource_all(omp_pause_soft) == 0);
  check();
#pragma omp taskwait
  loop(90);  // For exit.
}
