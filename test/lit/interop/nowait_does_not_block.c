// Beyond the specification, which only permits deferral: interop init with depend
// and nowait returns while its predecessor is still pending. The predecessor
// waits, for a bounded time, for a flag set just after the construct.
//
// RUN: %run %t
#include <stdatomic.h>

#include "test.h"

static atomic_int started, passed;
static int token, released_in_time;

int main(void) {
  // Starting a GPU and reserving its streams can take longer than the predecessor waits.
#pragma omp target nowait
  {
  }
#pragma omp taskwait
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    EXPECT(omp_get_num_threads() == 2);
#pragma omp task depend(out : token)
    {
      started = 1;
      for (int ms = 0; ms < 3000 && !passed; ms++) usleep(1000);
      released_in_time = passed;
    }
    for (int ms = 0; ms < 3000 && !started; ms++) usleep(1000);
    omp_interop_t handle = omp_interop_none;
#pragma omp interop init(targetsync : handle) depend(inout : token) nowait
    passed = 1;
#pragma omp taskwait
    EXPECT(handle != omp_interop_none);
#pragma omp interop destroy(handle)
  }
  EXPECT(released_in_time);
  return 0;
}
