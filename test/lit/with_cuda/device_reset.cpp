// A program may call cudaDeviceReset before it offloads, and when it is done. Offloading after that
// is an error, not a crash.
//
// REQUIRES: cuda
// BUILD: %cxx %s -o %t %link_cuda
// RUN: %run %t 2>&1 | count 0
// RUN: not %run %t again 2>&1 | FileCheck %s
// CHECK: sluice: error: target: device 0 cannot be used again after cudaDeviceReset
#include <cuda_runtime_api.h>

#include "test.h"

#pragma omp begin declare target
struct Counter {
  Counter() noexcept { value = 1; }
  ~Counter() { value = -1; }
  volatile int value;
} counter;
#pragma omp end declare target

static int count() {
  int x = 0;
#pragma omp target nowait map(from : x)
  x = counter.value;
#pragma omp taskwait
  return x;
}

int main(int argc, char** /*argv*/) {
  EXPECT(!cudaFree(nullptr) && !cudaDeviceReset());
  EXPECT(count() == 1);
  EXPECT(!cudaDeviceReset());
  if (argc > 1) EXPECT(!cudaFree(nullptr) && count() == 1);
}
