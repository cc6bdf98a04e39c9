// LIBOMPTARGET_STACK_SIZE and LIBOMPTARGET_HEAP_SIZE give kernels more than the driver would.
//
// REQUIRES: cuda
// RUN: %run %t heap | FileCheck %s --check-prefix=LITTLE
// RUN: env LIBOMPTARGET_HEAP_SIZE=268435456 %run %t heap | FileCheck %s --check-prefix=ENOUGH
// RUN: env LIBOMPTARGET_STACK_SIZE=16384 %run %t stack | FileCheck %s --check-prefix=ENOUGH
// RUN: env LIBOMPTARGET_STACK_SIZE=99999999999 not %run %t heap 2>&1 | FileCheck %s
// LITTLE: too little
// ENOUGH: enough
// CHECK: sluice: error: {{.*}} setting LIBOMPTARGET_STACK_SIZE=99999999999 failed
#include "test.h"

#pragma omp begin declare target
__attribute__((noinline)) static int descend(int depth) {
  volatile int frame[32];
  for (int i = 0; i < 32; ++i) frame[i] = depth;
  return depth == 0 ? 0 : descend(depth - 1) + (frame[depth % 32] == depth);
}
#pragma omp end declare target

int main(int argc, char** argv) {
  const int depth = argv[1][0] == 's' ? 60 : 0;
  int enough = 0;
#pragma omp target map(from : enough)
  if (depth > 0) {
    enough = descend(depth) == depth;
  } else {
    void* volatile memory = malloc(64 << 20);
    enough = memory != NULL;
    free(memory);
  }
  puts(enough ? "enough" : "too little");
}
