// Kernels print through the driver, and a failure says why. Only `printf` keeps regions from
// running ahead.
//
// BUILD: %cc %s -DPRINTS -o %t.prints
// BUILD: %cc %s -o %t
// RUN: %run %t.prints | FileCheck %s --check-prefix=PRINTS
// RUN: not %run %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not %run %t heap 2>&1 | FileCheck %s --check-prefix=HEAP
// RUN: not %run %t long 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: %ahead %run %t 2>&1 | FileCheck %s --check-prefix=AHEAD
// PRINTS: -3 2.50 word 5000000000
// AHEAD: constructs run ahead: {{[1-9]}}
#include <assert.h>

#include "Inputs/checks.h"

#pragma omp begin declare target
static char larger_than_heap[9 << 20];

static void run_large_task(void) {
#pragma omp task firstprivate(larger_than_heap)
  assert(larger_than_heap[5] == 0);
}
#pragma omp end declare target

int main(int argc, char** argv) {
  const char mode = argc > 1 ? argv[1][0] : ' ';
#pragma omp target
  {
#ifdef PRINTS
    printf("%d %.2f %s %ld\n", -3, 2.5, "word", 5000000000L);
#endif
    // ASSERT: messages.c:[[#@LINE+1]]: {{.*}}Assertion `mode != 'a'` failed.
    assert(mode != 'a');
    // HEAP: the GPU's heap is full; raise LIBOMPTARGET_HEAP_SIZE
    if (mode == 'h') run_large_task();
  }

  // LONG: a loop has too many iterations for a counter of 32 bits
  const unsigned length = mode == 'l' ? -5U : 5;
#pragma omp target teams distribute parallel for
  for (unsigned i = 0; i < length; ++i) assert(i < 5);
}
