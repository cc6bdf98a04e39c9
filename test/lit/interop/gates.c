// Behind a detached task that this very thread completes later, nowait constructs close gates and
// return. Meanwhile far more streams than a GPU has channels keep working, copies included.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
//
// Objects for which there is no channel to spare do without a gate.
// RUN: env CUDA_DEVICE_MAX_CONNECTIONS=1 %run %t
// RUN: env CUDA_DEVICE_MAX_CONNECTIONS=2 %run %t
// RUN: env CUDA_DEVICE_MAX_CONNECTIONS=4 %run %t
// RUN: env SLUICE_INJECT_FAULT=close_gate:2+ %run %t
#include <sluice/sluice.h>

#include "test.h"

enum { kObjects = 4, kBusyRegions = 40 };
static int token, results[kObjects];

static void copy_token(void* result) { *(int*)result = token; }

static void scenario(void) {
  omp_interop_t objects[kObjects];
  omp_event_handle_t ready = (omp_event_handle_t)0;
  token = 0;
#pragma omp task detach(ready) depend(out : token)
  {
  }
  for (int k = 0; k < kObjects; ++k) {
    omp_interop_t object = omp_interop_none;
    int* result = &results[k];
#pragma omp interop init(targetsync : object) nowait depend(in : token)
    sluice_enqueue_host_function(object, copy_token, result);
    // No dependence leads here from the host task; only the object's stream does.
#pragma omp interop use(object) nowait depend(out : result[0])
#pragma omp target nowait depend(inout : result[0]) map(tofrom : result[0 : 1])
    *result += k;
    objects[k] = object;
  }

  int busy[kBusyRegions] = {0};
#pragma omp taskgroup
  for (int k = 0; k < kBusyRegions; ++k) {
    int* mine = &busy[k];
#pragma omp target nowait map(tofrom : mine[0 : 1])
    {
      pause_us(1000);
      *mine += 1;
    }
  }
  // A ring, so that the streams wait for each other too.
  int ring[2][kBusyRegions];
#pragma omp target data map(alloc : ring) map(tofrom : busy)
#pragma omp taskgroup
  for (int step = 0; step < 4; ++step) {
    for (int k = 0; k < kBusyRegions; ++k) {
      const int row = step % 2, next = (k + 1) % kBusyRegions;
#pragma omp target nowait depend(in : ring[row][k], ring[row][next]) depend(out : ring[1 - row][k])
      {
        pause_us(200);
        busy[k] = ring[1 - row][k] = step == 0 ? busy[k] : (ring[row][k] + ring[row][next]) / 2;
      }
    }
  }
  for (int k = 0; k < kBusyRegions; ++k) token += busy[k];
  omp_fulfill_event(ready);
#pragma omp taskwait
  for (int k = 0; k < kObjects; ++k) {
    omp_interop_t object = objects[k];
#pragma omp interop destroy(object)
    EXPECT(results[k] == kBusyRegions + k);
  }
}

int main(void) {
  scenario();
#pragma omp parallel num_threads(2)
#pragma omp single
  scenario();
}
