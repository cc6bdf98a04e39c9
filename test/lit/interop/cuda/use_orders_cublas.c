// Target regions and cuBLAS calls on an interop stream alternate on one vector,
// ordered only by interop use with depend and nowait. A host callback
// stalls the stream so that a missing edge changes the result. Needs a CUDA GPU.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda -lcublas
// RUN: %run %t
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include "test.h"

enum { N = 1 << 16, ROUNDS = 5 };

static void stall(void* unused) { usleep(20000); }

int main(void) {
  int dev = omp_get_default_device(), rc;
  double *v = calloc(N, sizeof *v), want = 0;
  const double three = 3;
#pragma omp target enter data map(to : v[0 : N])
  double* on_device = omp_get_mapped_ptr(v, dev);

  omp_interop_t handle = omp_interop_none;
#pragma omp interop init(prefer_type("cuda"), targetsync : handle) device(dev)
  EXPECT(handle != omp_interop_none);
  EXPECT(omp_get_interop_int(handle, omp_ipr_fr_id, &rc) == omp_ifr_cuda);
  cudaStream_t stream = omp_get_interop_ptr(handle, omp_ipr_targetsync, &rc);
  cublasHandle_t blas;
  EXPECT(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  EXPECT(cublasSetStream(blas, stream) == CUBLAS_STATUS_SUCCESS);

  for (int round = 0; round < ROUNDS; round++) {
#pragma omp target teams distribute parallel for nowait depend(inout : v[0]) map(alloc : v[0 : N])
    for (int i = 0; i < N; i++) v[i] += 1;
#pragma omp interop use(handle) depend(inout : v[0])
    EXPECT(cudaLaunchHostFunc(stream, stall, NULL) == cudaSuccess);
    EXPECT(cublasDscal(blas, N, &three, on_device, 1) == CUBLAS_STATUS_SUCCESS);
#pragma omp interop use(handle) depend(inout : v[0]) nowait
    want = 3 * (want + 1);
  }
#pragma omp target exit data map(from : v[0 : N]) nowait depend(inout : v[0])
#pragma omp taskwait
  for (int i = 0; i < N; i++) EXPECT(v[i] == want);
  EXPECT(cublasDestroy(blas) == CUBLAS_STATUS_SUCCESS);
#pragma omp interop destroy(handle)
  EXPECT(handle == omp_interop_none);
  return 0;
}
