// If the linker cannot work out a kernel's stack, threads get room for all of the image's
// functions and a KiB for recursion, unless the user has chosen a size.
//
// REQUIRES: O0
// BUILD: %cc %s %link_driver -o %t
// RUN: %run %t | FileCheck %s --check-prefix=ENLARGED
// RUN: env LIBOMPTARGET_STACK_SIZE=8192 %run %t | FileCheck %s --check-prefix=CHOSEN
// ENLARGED: stack of {{3[0-9][0-9][0-9]}} bytes
// CHOSEN: stack of 8192 bytes
#include <cuda.h>

#include "Inputs/checks.h"

#pragma omp begin declare target
// Clang would not leave an array on the stack.
#define FOUR(Type)   \
  struct {           \
    Type a, b, c, d; \
  }

static long through_two_kib(long value) {
  FOUR(FOUR(FOUR(FOUR(volatile long)))) large;
  large.a.a.a.a = large.d.d.d.d = value;
  return large.a.a.a.a + large.d.d.d.d;
}

static long descend(int depth) { return depth > 0 ? descend(depth - 1) : through_two_kib(21); }
#pragma omp end declare target

int main(void) {
  long sum = 0;
#pragma omp target map(sum)
  sum = descend(1);
  EXPECT(sum == 42);
  CUcontext context = NULL;
  size_t bytes = 0;
  EXPECT(!cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context) &&
         !cuCtxGetLimit(&bytes, CU_LIMIT_STACK_SIZE));
  printf("stack of %zu bytes\n", bytes);
}
