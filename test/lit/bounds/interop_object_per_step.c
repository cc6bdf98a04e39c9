// A loop that makes and destroys an interop object in each step keeps a bounded number of queues,
// also behind host tasks.
//
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: interop queues made: {{[1-6]?[0-9]$}}
#include "test.h"

enum { kSteps = 300 };
static int x;

static void step(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
#pragma omp target nowait depend(inout : x) map(alloc : x)
  {
    pause_us(500);
    ++x;
  }
#pragma omp interop use(object) nowait depend(inout : x)
#pragma omp interop destroy(object) nowait depend(inout : x)
}

int main(void) {
#pragma omp target data map(tofrom : x)
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    for (int k = 0; k < kSteps; ++k) step();
    for (int k = 0; k < kSteps; ++k) {
#pragma omp task depend(inout : x)
      pause_us(200);
      step();
    }
  }
  EXPECT(x == 2 * kSteps);
}
