// CUDA's memory serves OpenMP constructs, and OpenMP's serves CUDA. What the program pinned itself
// is not staged.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda %link_sluice
// RUN: %run %t device
// RUN: env SLUICE_STATS=1 %run %t allocated 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 %run %t registered 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 %run %t managed 2>&1 | FileCheck %s
// RUN: %run %t partly
// CHECK: bytes to device: 8000800
// CHECK: bytes staged: 0
#include <cuda_runtime_api.h>

#include "round_trips.h"

static void share_device_memory(void) {
  int v[4] = {1, 2, 3, 4};
  int *from_cuda = NULL, *from_openmp = NULL;
  EXPECT(!cudaMalloc((void**)&from_cuda, sizeof v));
  EXPECT(!cudaMemcpy(from_cuda, v, sizeof v, cudaMemcpyDefault) && !cudaDeviceSynchronize());
  EXPECT(omp_target_is_accessible(from_cuda, sizeof v, 0));
#pragma omp target is_device_ptr(from_cuda)
  from_cuda[0] += 10;
  EXPECT(omp_target_associate_ptr(v, from_cuda, sizeof v, 0, 0) == 0);
#pragma omp target map(tofrom : v)
  v[1] += v[0];
#pragma omp target update from(v[1 : 1])
  EXPECT(v[0] == 1 && v[1] == 13 && omp_target_disassociate_ptr(v, 0) == 0);

  from_openmp = omp_target_alloc(sizeof v, 0);
  EXPECT(omp_target_memcpy(from_openmp, from_cuda, sizeof v, 0, 0, 0, 0) == 0);
  EXPECT(!cudaFree(from_cuda) && !cudaMemcpy(v, from_openmp, sizeof v, cudaMemcpyDefault));
  EXPECT(v[0] == 11 && v[1] == 13);
  omp_target_free(from_openmp, 0);
}

int main(int argc, char** argv) {
  const size_t bytes = kLarge * sizeof(int);
  int* v = NULL;
  switch (argv[1][0]) {
    case 'd':
      share_device_memory();
      return 0;
    case 'a':
      EXPECT(!cudaMallocHost((void**)&v, bytes));
      break;
    case 'm':
      EXPECT(!cudaMallocManaged((void**)&v, bytes, cudaMemAttachGlobal));
      break;
    default:
      v = malloc(bytes);
      EXPECT(!cudaHostRegister(v, argv[1][0] == 'r' ? bytes : bytes / 2, 0));
  }
  make_round_trips(v);
}
