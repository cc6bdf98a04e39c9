// Regions and foreign work alternate with device waits alone: the whole chain is created while
// its first link is still stalled. The stalled stream holds up no other region.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: held tasks: 0
// CHECK: sluice: interop queues made: 1
#include <sluice/sluice.h>

#include "test.h"

static int flag, in_time, x;

static void stall(void* unused) { in_time = await_flag(&flag, 1); }

static void increment(void) {
#pragma omp target nowait depend(inout : x) map(alloc : x)
  ++x;
}

int main(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp target data map(tofrom : x)
  {
#pragma omp interop init(targetsync : object)
    sluice_enqueue_host_function(object, stall, NULL);
    increment();
#pragma omp taskwait
    for (int k = 0; k < 50; ++k) {
#pragma omp interop use(object) nowait depend(inout : x)
      increment();
    }
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
#pragma omp interop destroy(object) depend(inout : x)
  }
  EXPECT(in_time && x == 51);
}
