// A chain stays on one stream with no wait at all; a fork and a join cost one device wait each.
// The first region holds everything back until the last is created, so nothing may block.
//
// REQUIRES: overlap
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s --check-prefixes=CHECK,CHAIN
// RUN: env SLUICE_STATS=1 %run %t fork 2>&1 | FileCheck %s --check-prefixes=CHECK,FORK
// CHECK: sluice: path: fast
// CHECK: sluice: held tasks: 0
// CHAIN: sluice: peak in flight: {{10[12]}}
// CHAIN: sluice: device waits: 0
// FORK: sluice: peak in flight: {{10[45]}}
// FORK: sluice: device waits: 2
#include "test.h"

static int cells[4];  // The first is the flag.

static void step(int wait, int in, int also_in, int out) {
#pragma omp target nowait depend(in : cells[in], cells[also_in]) depend(out : cells[out]) \
    map(alloc : cells)
  cells[out] = (wait ? await_flag(&cells[0], 1) : cells[in] + (in == also_in ? 1 : cells[also_in]));
}

int main(int argc, char** argv) {
#pragma omp target data map(tofrom : cells)
  {
    step(0, 1, 1, 1);  // Sluice learns here that this entry only enqueues.
#pragma omp taskwait
    step(1, 1, 1, 1);
    for (int k = 0; k < 100; ++k) step(0, 1, 1, 1);
    if (argc > 1) {
      step(0, 1, 1, 2);
      step(0, 1, 1, 3);
      step(0, 2, 3, 1);
    }
    cells[0] = 1;
#pragma omp target update to(cells[0 : 1])
#pragma omp taskwait
  }
  EXPECT(cells[1] == (argc > 1 ? 204 : 101));
}
