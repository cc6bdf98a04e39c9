// With pooling off, compute-sanitizer reports a write just past a mapped array.
//
// REQUIRES: cuda
// RUN: env LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 not %run compute-sanitizer --error-exitcode 9 %t 2>&1 | FileCheck %s
// CHECK: Invalid __global__ write
#include "test.h"

int main(int argc, char** argv) {
  const int length = 100, beyond = length + argc - 1;
  int *data = calloc(length, sizeof *data), beside[4] = {0};
#pragma omp target map(data[0 : length], beside)
  data[beyond] = beside[0];
  free(data);
}
