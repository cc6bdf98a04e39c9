// The CUDA runtime and cuBLAS are used before any OpenMP construct. Their memory
// must work in a target region, the interop stream must accept their work, and
// they must stay usable after the interop object is gone. Needs a CUDA GPU.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda -lcublas
// RUN: %run %t
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include "test.h"

enum { N = 1000 };

int main(void) {
  double *v, sum = 0;
  const double two = 2;
  cublasHandle_t blas;
  int rc = omp_irc_other;
  EXPECT(cudaMalloc((void**)&v, N * sizeof *v) == cudaSuccess);
  EXPECT(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);

#pragma omp target teams distribute parallel for device(0) nowait is_device_ptr(v) depend(out : v)
  for (int i = 0; i < N; i++) v[i] = i;

  omp_interop_t handle = omp_interop_none;
#pragma omp interop init(prefer_type("cuda"), targetsync : handle) device(0) depend(inout : v)
  EXPECT(handle != omp_interop_none);
  EXPECT(cublasSetStream(blas, omp_get_interop_ptr(handle, omp_ipr_targetsync, &rc)) ==
         CUBLAS_STATUS_SUCCESS);
  EXPECT(cublasDscal(blas, N, &two, v, 1) == CUBLAS_STATUS_SUCCESS);
  EXPECT(cublasSetStream(blas, NULL) == CUBLAS_STATUS_SUCCESS);
#pragma omp interop destroy(handle) depend(inout : v)

  EXPECT(cublasDasum(blas, N, v, 1, &sum) == CUBLAS_STATUS_SUCCESS);
  EXPECT(sum == (double)N * (N - 1));
  EXPECT(cublasDestroy(blas) == CUBLAS_STATUS_SUCCESS);
  EXPECT(cudaFree(v) == cudaSuccess);
  EXPECT(rc == omp_irc_success);
  return 0;
}
