// A device reads memory that the program has pinned only when the copy runs, so such a copy waits.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver
// RUN: env SLUICE_STATS=1 SLUICE_RUN_AHEAD=always %run %t 2>&1 | FileCheck %s
// CHECK: sluice: constructs run ahead: {{[1-9]}}
#include <cuda.h>

#include "Inputs/slow_region.h"

int main(void) {
  CUcontext context = NULL;
  int* pinned = NULL;
  EXPECT(!cuInit(0) && !cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context));
  EXPECT(!cuMemHostAlloc((void**)&pinned, sizeof *pinned, 0));
  int cell = 0;
#pragma omp target data map(to : cell) map(from : pinned[0 : 1])
  {
    slow_region(&cell);
    *pinned = 7;
#pragma omp target update to(pinned[0 : 1])
    *pinned = 8;
  }
  EXPECT(*pinned == 7);
}
