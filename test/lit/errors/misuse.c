// Mistakes in a program get a message and status 1, never a crash.
//
// BUILD: %cc %s -g -o %t
// RUN: not %run %t d 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: not %run %t m 2>&1 | FileCheck %s --check-prefix=MEMORY
// RUN: not %run %t f 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: not %run %t i 2>&1 | FileCheck %s --check-prefix=INTEROP
// RUN: not %run %t t 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not %run %t n 2>&1 | FileCheck %s --check-prefix=NEGATIVE
#include "test.h"

int main(int argc, char** argv) {
  int v[8] = {0};
  int* p = v;
  omp_interop_t object = omp_interop_none, copy = omp_interop_none;
  switch (argv[1][0]) {
    case 'd':
      // DEVICE: sluice: error: target at {{.*}}misuse.c:[[#@LINE+1]]: there is no device 77: the process has
#pragma omp target nowait device(77)
      v[0] = 1;
      break;
    case 'm': {
      // MEMORY: sluice: error: {{.*}} device 0 is out of memory: Sluice holds {{[0-9]+}} bytes, {{[1-9][0-9]*}} are free, and 4503599627370496 more are needed for 'p[0:1L << 50]'
#pragma omp target enter data map(alloc : p[0 : 1L << 50])
      break;
    }
    case 'f':
      // FREE: sluice: error: cannot free {{.*}}: it is not a live allocation of device 0
      p = omp_target_alloc(4, 0);
      omp_target_free(p, 0);
      omp_target_free(p, 0);
      break;
    case 'n': {
      // NEGATIVE: sluice: error: there is no device -5: the process has
#pragma omp interop init(targetsync : object) device(-3 - argc)
      break;
    }
    case 't': {
      // TWICE: sluice: error: interop destroy: the object was never initialised, or is destroyed
#pragma omp interop init(targetsync : object)
      copy = object;
#pragma omp interop destroy(object) nowait
#pragma omp interop destroy(copy) nowait
      break;
    }
    default: {
      // INTEROP: sluice: error: interop use: the object was never initialised, or is destroyed
#pragma omp interop init(targetsync : object)
      copy = object;
#pragma omp interop destroy(object)
#pragma omp interop use(copy)
    }
  }
}
