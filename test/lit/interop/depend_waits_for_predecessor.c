// Without nowait, interop init, use and destroy with a depend clause return only
// after the target region they depend on has finished, and destroy resets the
// handle.
//
// RUN: %run %t
#include "test.h"

static int cell;

// The pause only widens the window in which a missing wait would show.
static void produce(int value) {
#pragma omp task depend(out : cell)
  usleep(30000);
#pragma omp target nowait depend(inout : cell) map(from : cell) firstprivate(value)
  cell = value;
}

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    omp_interop_t handle = omp_interop_none;
    produce(1);
#pragma omp interop init(targetsync : handle) depend(in : cell)
    EXPECT(handle != omp_interop_none);
    EXPECT(cell == 1);
    produce(2);
#pragma omp interop use(handle) depend(in : cell)
    EXPECT(cell == 2);
    produce(3);
#pragma omp interop destroy(handle) depend(in : cell)
    EXPECT(cell == 3);
    EXPECT(handle == omp_interop_none);
  }
  return 0;
}
