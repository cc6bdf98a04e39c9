// OpenMP leaves the caller's current CUDA context, and so its device, as it found it.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda -L%{cuda}/lib64/stubs -lcuda
// RUN: %run %t
#include <cuda.h>

#include "test.h"

static void expect_current(CUcontext wanted) {
  CUcontext current = NULL;
  EXPECT(cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == wanted);
}

int main(void) {
  // A context of the program's own stands for another GPU.
  CUcontext own = NULL;
  EXPECT(!cuInit(0) && !cuCtxCreate(&own, NULL, 0, 0));
  int x = 0;
  int* memory = omp_target_alloc(sizeof x, 0);
  expect_current(own);
  EXPECT(omp_target_memset(memory, 0, sizeof x, 0) == memory);
  expect_current(own);
  for (int k = 0; k < 100; ++k) {
#pragma omp target nowait is_device_ptr(memory) depend(inout : x)
    ++*memory;
    expect_current(own);
  }
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) depend(inout : x)
  EXPECT(omp_get_interop_ptr(object, omp_ipr_device_context, NULL) != own);
#pragma omp interop destroy(object)
#pragma omp target is_device_ptr(memory) map(from : x)
  x = *memory;
  omp_target_free(memory, 0);
  EXPECT(omp_pause_resource(omp_pause_soft, 0) == 0);
  expect_current(own);
  EXPECT(x == 100 && !cuCtxDestroy(own));
}
