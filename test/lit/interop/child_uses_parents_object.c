// A child task may use an object, or its queue, that waits for a detached task of its parent, even
// if the only thread is then in the child.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
#include <sluice/linalg.h>
#include <sluice/sluice.h>

#include "test.h"

static int token, seen;

static void copy_token(void* unused) { seen = token; }
static void copy_token_on_queue(void* interop, void* unused) { seen = token; }

static void scenario(int with_nowait, int with_queue) {
  omp_interop_t object = omp_interop_none;
  omp_event_handle_t ready = (omp_event_handle_t)0;
  token = seen = 0;
#pragma omp interop init(targetsync : object)
#pragma omp task detach(ready) depend(out : token)
  {
  }
#pragma omp interop use(object) nowait depend(in : token)
#pragma omp interop use(object) nowait
  EXPECT((with_queue ? sluice_enqueue_blocking_function(object, copy_token_on_queue, NULL)
                     : sluice_enqueue_host_function(object, copy_token, NULL)) == SLUICE_SUCCESS);
#pragma omp task shared(object)
  {
    token = 1;
    omp_fulfill_event(ready);
    // NOLINTNEXTLINE(bugprone-branch-clone): they differ in their directives.
    if (with_nowait) {
#pragma omp interop use(object) nowait
#pragma omp taskwait
    } else {
#pragma omp interop use(object)
    }
    EXPECT(seen == 1);
  }
#pragma omp taskwait
#pragma omp interop destroy(object)
}

int main(void) {
  for (int k = 0; k < 4; ++k) scenario(k % 2, k / 2);
}
