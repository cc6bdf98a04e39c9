// Host threads each hold an interop object and a cuBLAS handle over many
// init/destroy cycles. Live objects have distinct streams, a blocking destroy
// completes the foreign work, and results are right. Needs a CUDA GPU.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda -lcublas
// RUN: %run %t
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include "test.h"

enum { THREADS = 4, N = 4096, CYCLES = 100 };

int main(void) {
  int dev = omp_get_default_device();
  void* streams[THREADS] = {0};
#pragma omp parallel num_threads(THREADS)
  {
    int me = omp_get_thread_num(), rc;
    double *x = malloc(N * sizeof *x), *y = calloc(N, sizeof *y);
    const double one = 1;
    for (int i = 0; i < N; i++) x[i] = me + 1;
#pragma omp target enter data map(to : x[0 : N], y[0 : N])
    cublasHandle_t blas;
    EXPECT(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
    for (int cycle = 1; cycle <= CYCLES; cycle++) {
      omp_interop_t handle = omp_interop_none;
#pragma omp interop init(prefer_type("cuda"), targetsync : handle) device(dev)
      EXPECT(handle != omp_interop_none);
      streams[me] = omp_get_interop_ptr(handle, omp_ipr_targetsync, &rc);
#pragma omp barrier
      // Distinct streams are an expectation beyond the specification.
      for (int other = 0; other < me; other++) EXPECT(streams[other] != streams[me]);
#pragma omp barrier
      EXPECT(cublasSetStream(blas, streams[me]) == CUBLAS_STATUS_SUCCESS);
      EXPECT(cublasDaxpy(blas, N, &one, omp_get_mapped_ptr(x, dev), 1, omp_get_mapped_ptr(y, dev),
                         1) == CUBLAS_STATUS_SUCCESS);
      EXPECT(cublasSetStream(blas, NULL) == CUBLAS_STATUS_SUCCESS);
#pragma omp interop destroy(handle)
#pragma omp target update from(y[0 : N])
      EXPECT(y[0] == cycle * (me + 1.0) && y[N - 1] == y[0]);
    }
    EXPECT(cublasDestroy(blas) == CUBLAS_STATUS_SUCCESS);
#pragma omp target exit data map(delete : x[0 : N], y[0 : N])
    free(x);
    free(y);
  }
  return 0;
}
