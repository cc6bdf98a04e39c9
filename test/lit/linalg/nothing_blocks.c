// Calls, waits of one queue for another, and nowait constructs all return while the work before
// them cannot even begin. Functions that block run side by side, though one thread has queued them.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
#include <sluice/linalg.h>

#include "test.h"

enum { kQueues = 12, kOrder = 2 };

static int arrived, released;

static void meet(void* interop, void* data) {
  (void)data;
  int code = 0;
  EXPECT(omp_get_interop_ptr(interop, omp_ipr_targetsync, &code) != NULL);
  __atomic_fetch_add(&arrived, 1, __ATOMIC_RELEASE);
  EXPECT(await_flag(&arrived, kQueues) && await_flag(&released, 1));
}

static void functions_meet(void) {
  omp_interop_t objects[kQueues];
  arrived = released = 0;
  for (int k = 0; k < kQueues; ++k) {
    omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
    EXPECT(!sluice_enqueue_blocking_function(object, meet, NULL));
#pragma omp interop use(object) nowait
    objects[k] = object;
  }
  __atomic_store_n(&released, 1, __ATOMIC_RELEASE);
  for (int k = 0; k < kQueues; ++k) {
    omp_interop_t object = objects[k];
#pragma omp interop destroy(object) nowait
  }
#pragma omp taskwait
  EXPECT(arrived == kQueues);
}

static void await_release(void* interop, void* data) {
  (void)interop, (void)data;
  EXPECT(await_flag(&released, 1));
}

enum Obstacle { kFunction, kDetachedTask };

static void behind(enum Obstacle obstacle) {
  double a[kOrder * kOrder], w[kOrder], norm = 0, doubled = 0;
  omp_interop_t first = omp_interop_none, second = omp_interop_none;
  omp_event_handle_t ready = (omp_event_handle_t)0;
  sluice_queue solver = NULL, follower = NULL;
  int info = 9;
  released = 0;
#pragma omp interop init(targetsync : first)
#pragma omp interop init(targetsync : second)
  EXPECT(!sluice_queue_create_from_interop(first, &solver) &&
         !sluice_queue_create_from_interop(second, &follower));
#pragma omp target data map(alloc : a, w)
  {
    double source[] = {0, 0, 0, 0};
    double *const da = omp_get_mapped_ptr(a, 0), *const dw = omp_get_mapped_ptr(w, 0);
    if (obstacle == kDetachedTask) {
#pragma omp task detach(ready) depend(out : source)
      {
      }
#pragma omp interop use(first) nowait depend(in : source)
    } else {
      EXPECT(!sluice_call(await_release, NULL, solver));
    }
    EXPECT(!sluice_memcpy(da, source, sizeof source, solver));
    EXPECT(!sluice_dsyevj('V', 'L', kOrder, da, kOrder, dw, &info, solver));
    EXPECT(!sluice_queue_wait(follower, solver));
    EXPECT(!sluice_dnrm2(kOrder, dw, 1, &norm, follower));
#pragma omp interop use(second) nowait depend(out : norm)
#pragma omp target nowait depend(in : norm) map(to : norm) map(from : doubled)
    doubled = 2 * norm;

    source[0] = 3, source[3] = 4;
    __atomic_store_n(&released, 1, __ATOMIC_RELEASE);
    if (obstacle == kDetachedTask) omp_fulfill_event(ready);
    EXPECT(!sluice_queue_synchronize(follower) && norm == 5 && info == 0);
#pragma omp taskwait
    EXPECT(doubled == 10);
  }
  EXPECT(!sluice_queue_destroy(solver) && !sluice_queue_destroy(follower));
#pragma omp interop destroy(first)
#pragma omp interop destroy(second)
}

static void all(void) {
  functions_meet();
  behind(kFunction);
  behind(kDetachedTask);
}

int main(void) {
  all();
#pragma omp parallel num_threads(2)
#pragma omp single
  all();
}
