// Handles are bound to their object's stream, reused, and reset in between.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_sluice %link_cuda -lcublas -lcusolver
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: library handles made: 3
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <sluice/sluice.h>

#include "test.h"

static void expect_fresh_and_spoil(omp_interop_t object) {
  cudaStream_t own = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL), bound = NULL;
  cublasHandle_t blas = sluice_cublas(object);
  cusolverDnHandle_t solver = sluice_cusolver(object);
  EXPECT(blas && blas == sluice_cublas(object) && solver && solver == sluice_cusolver(object));
  EXPECT(!cublasGetStream(blas, &bound) && bound == own);
  EXPECT(!cusolverDnGetStream(solver, &bound) && bound == own);

  cublasPointerMode_t pointers;
  cublasMath_t math;
  cusolverDeterministicMode_t determinism;
  EXPECT(!cublasGetPointerMode(blas, &pointers) && pointers == CUBLAS_POINTER_MODE_HOST);
  EXPECT(!cublasGetMathMode(blas, &math) && math == CUBLAS_DEFAULT_MATH);
  EXPECT(!cusolverDnGetDeterministicMode(solver, &determinism));
  EXPECT(determinism == CUSOLVER_DETERMINISTIC_RESULTS);
  EXPECT(!cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  EXPECT(!cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH));
  EXPECT(!cusolverDnSetDeterministicMode(solver, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
}

static void hold(void* flag) { EXPECT(await_flag(flag, 1)); }

int main(void) {
  omp_interop_t object = omp_interop_none;
  for (int round = 0; round < 5; ++round) {
#pragma omp interop init(targetsync : object)
    expect_fresh_and_spoil(object);
#pragma omp interop destroy(object)
  }

  // A destroyed object keeps its handle for as long as its work is unfinished.
  omp_interop_t other = omp_interop_none;
  int released = 0;
#pragma omp interop init(targetsync : object) init(targetsync : other)
  cublasHandle_t busy = sluice_cublas(object);
  EXPECT(sluice_cublas(other) != busy);
#pragma omp interop destroy(other)
  sluice_enqueue_host_function(object, hold, &released);
#pragma omp interop destroy(object) nowait
#pragma omp interop init(targetsync : other)
  EXPECT(sluice_cublas(other) != busy);
  __atomic_store_n(&released, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
#pragma omp interop destroy(other)
}
