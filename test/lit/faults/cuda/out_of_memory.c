// The same where the driver itself runs out.
//
// REQUIRES: cuda, whole-gpu
// BUILD: %cc %s -o %t %link_cuda
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: waits for memory: {{[1-9]}}
#include <cuda_runtime_api.h>

#include "pressure.h"

int main(void) {
  // Enough that the 100 MiB or so which the driver frees under pressure lets no second array fit.
  const size_t left = (size_t)512 << 20;
#pragma omp target
  pause_us(1);
  size_t free_bytes = 0, total_bytes = 0;
  void* ballast = NULL;
  EXPECT(cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess);
  EXPECT(cudaMalloc(&ballast, free_bytes - left) == cudaSuccess);
  complete_under_pressure(left);
}
