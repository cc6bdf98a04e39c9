// The program's own CUDA calls find a region finished, even if it was the kernel that gave them the
// address, and however the program reaches the driver.
//
// REQUIRES: cuda-driver
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -DBY_DRIVER -o %t %link_driver
// BUILD: %cc %s -DBY_LOOKUP -o %t.lookup -isystem %{cuda}/include
// BUILD: %cc %s -o %t.static -isystem %{cuda}/include -L%{cuda}/lib64 -lcudart_static
// RUN: %ahead %run %t 2>&1 | FileCheck %s -DCALL=cu
// RUN: %ahead %run %t.lookup 2>&1 | FileCheck %s -DCALL=dlsym
// RUN: %if cuda %{ %ahead %run %t.static 2>&1 | FileCheck %s -DCALL=dl %}
// CHECK: sluice: constructs run ahead: 0
// CHECK: sluice: run-ahead was off because: {{.*}} calls [[CALL]]{{.*}}, and so may use the device itself
#include <cuda.h>
#include <dlfcn.h>
#include <stdint.h>

#include "test.h"

#if defined(BY_DRIVER) || defined(BY_LOOKUP)
#ifdef BY_DRIVER
#define CALL(function) function
#else
#define NAME_OF(function) #function
#define CALL(function) \
  ((__typeof__(function)*)dlsym(dlopen("libcuda.so.1", RTLD_NOW), NAME_OF(function)))
#endif

static void read_cell(int* value, uintptr_t address) {
  CUcontext context = NULL;
  CUstream stream = NULL;
  EXPECT(!CALL(cuDevicePrimaryCtxRetain)(&context, 0) && !CALL(cuCtxSetCurrent)(context));
  EXPECT(!CALL(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
  EXPECT(!CALL(cuMemcpyAsync)((CUdeviceptr)value, address, sizeof *value, stream));
  EXPECT(!CALL(cuStreamSynchronize)(stream));
}
#else
#include <cuda_runtime_api.h>

static void read_cell(int* value, uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  EXPECT(!cudaMemcpy(value, (void*)address, sizeof *value, cudaMemcpyDefault));
}
#endif

int main(void) {
  int cell = 0, seen = 0;
  uintptr_t address = 0;
#pragma omp target data map(to : cell)
  for (int turn = 1; turn <= 2; ++turn) {
#pragma omp target map(cell) map(from : address)
    address = (uintptr_t)&cell;
#pragma omp target map(cell)
    {
      pause_us(50000);
      ++cell;
    }
    read_cell(&seen, address);
    EXPECT(seen == turn);
  }
}
