// A blocking region can wait for an earlier target task that libomp has yet to start.
//
// REQUIRES: overlap
// UNSUPPORTED: sanitizer
// RUN: %ahead %by_library_path %t 2>&1 | FileCheck %s
// CHECK: sluice: run-ahead was off because: target tasks were left to libomp
#include "test.h"

static int flag, is_late;

int main(void) {
#pragma omp target data map(tofrom : flag, is_late)
  for (int round = 1; round <= 20; ++round) {
#pragma omp target nowait map(flag)
    __atomic_store_n(&flag, round, __ATOMIC_RELAXED);
#pragma omp target map(flag, is_late)
    if (!await_flag(&flag, round)) is_late = 1;
#pragma omp taskwait
  }
  EXPECT(!is_late);
}
