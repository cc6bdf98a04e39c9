// A program for an AMD GPU is told why it does not run there.
//
// REQUIRES: agent
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -fopenmp-targets=amdgcn-amd-amdhsa -o %t.alone
// BUILD: %cc %s -DWITH_QUEUE -o %t %link_sluice
// RUN: env -u SLUICE_BACKEND not %run %t.alone 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: sluice: error: {{.*}}has not run on one yet, so it takes SLUICE_BACKEND=hsa
// RUN: env SIMULATED_HSA_TARGET=gfx1100 not %run %t.alone 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: sluice: error: {{.*gfx90a.*gfx1100|.*gfx1100.*gfx90a}}
// RUN: %{sluice} info %t.alone | FileCheck %s --check-prefix=INFO
// INFO: gfx90a
// INFO: It would use 1 HSA device.
// RUN: %run %t | FileCheck %s --check-prefix=QUEUE
// QUEUE: Sluice has no linear-algebra library for hsa devices
#include <sluice/linalg.h>

#include "test.h"

int main(void) {
  int x = 0;
#pragma omp target map(x)
  x = 1;
  EXPECT(x == 1);
#ifdef WITH_QUEUE
  sluice_queue queue = NULL;
  EXPECT(sluice_queue_create(0, &queue) != SLUICE_SUCCESS);
  puts(sluice_last_error());
#endif
}
