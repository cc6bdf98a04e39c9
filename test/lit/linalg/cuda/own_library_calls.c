// A blocking function gets the queue's stream and handles, and its changes to those do not last.
// The object's own stream and the queue take turns.
//
// REQUIRES: cuda, clang-19
// BUILD: %cc %s -o %t %link_sluice %link_cuda -lcublas
// RUN: %run %t
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <sluice/linalg.h>

#include "test.h"

static double seen;

static void read_and_change_mode(void* interop, void* x) {
  cublasHandle_t blas = sluice_cublas(interop);
  int code = 0;
  cudaStream_t stream = NULL;
  EXPECT(!cublasGetStream(blas, &stream) &&
         stream == omp_get_interop_ptr(interop, omp_ipr_targetsync, &code));
  EXPECT(!cublasDnrm2(blas, 1, x, 1, &seen));
  EXPECT(!cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
}

int main(void) {
  double x[2] = {1, 1}, wanted = 1;
  const double two = 2;
  omp_interop_t object = omp_interop_none;
  sluice_queue queue = NULL;
#pragma omp interop init(targetsync : object)
  EXPECT(!sluice_queue_create_from_interop(object, &queue));
#pragma omp target data map(tofrom : x)
  for (int round = 0; round < 10; ++round) {
    double* const dx = omp_get_mapped_ptr(x, 0);
#pragma omp target nowait depend(inout : x) map(alloc : x)
    {
      pause_us(2000);
      x[0] += 5;
    }
#pragma omp interop use(object) nowait depend(inout : x)
    EXPECT(!cublasDscal(sluice_cublas(object), 1, &two, dx, 1));
    EXPECT(!sluice_enqueue_blocking_function(object, read_and_change_mode, dx));
    EXPECT(!sluice_daxpy(1, 3, dx + 1, 1, dx, 1, queue) && !sluice_queue_before_stream(queue));
    EXPECT(!cublasDscal(sluice_cublas(object), 1, &two, dx, 1));
    EXPECT(!sluice_queue_after_stream(queue) && !sluice_daxpy(1, 1, dx + 1, 1, dx, 1, queue));
#pragma omp interop use(object) depend(inout : x)
    EXPECT(seen == 2 * (wanted + 5));
    wanted = 2 * (seen + 3) + 1;
  }
  EXPECT(x[0] == wanted && !sluice_queue_destroy(queue));
#pragma omp interop destroy(object)
}
