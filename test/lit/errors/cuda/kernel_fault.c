// A kernel that faults ends the process; the join neither hangs nor returns.
//
// REQUIRES: cuda
// RUN: not %run %t 2>&1 | FileCheck %s --implicit-check-not=returned
// CHECK: sluice: error: CUDA device 0: {{.*}} failed: {{.*}}CUDA_ERROR_
#include "test.h"

int main(void) {
  int x = 0;
  for (int k = 0; k < 3; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    if (++x == 2) __builtin_trap();
  }
#pragma omp taskwait
  puts("returned");
}
