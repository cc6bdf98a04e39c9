// A copy that waits behind a gate stops the copy engine for every stream. The host task that opens
// the gate still has to get its own data across. More objects wait than there may be gates.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda
// RUN: env SLUICE_GATES=always %run %t
#include <cuda_runtime_api.h>

#include "test.h"

enum { kObjects = 12, kLength = 1 << 20, kBytes = kLength * sizeof(int) };
static int gated;

int main(void) {
  const int device = omp_get_default_device();
  int* source = llvm_omp_target_alloc_host(kBytes, device);
  int* copies = llvm_omp_target_alloc_host((size_t)kObjects * kBytes, device);
  int* bounce = omp_target_alloc((size_t)kObjects * kBytes, device);
  unsigned char* work = calloc(kBytes, 1);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : source[0])
    {
      EXPECT(await_flag(&gated, 4));
      for (long length = kBytes - 1; length <= kBytes; ++length) {
#pragma omp target teams distribute parallel for map(tofrom : work[0 : length])
        for (long i = 0; i < length; ++i) work[i] += 21;
      }
      EXPECT(work[0] == 42 && work[kBytes - 1] == 21);
      // So do fills and rectangles. `work` becomes 1, 1, 42, 1, 1, ...
      unsigned char* ones = omp_target_alloc(kBytes, device);
      EXPECT(omp_target_memset(ones, 1, kBytes, device) == ones);
      const size_t volume[] = {2, 2}, origin[] = {0, 0}, sizes[] = {2, 3};
      EXPECT(!omp_target_memcpy_rect(work, ones + kBytes - 5, 1, 2, volume, origin, origin, sizes,
                                     sizes, omp_get_initial_device(), device));
      EXPECT(work[1] == 1 && work[2] == 42 && work[4] == 1 && work[5] == 42);
      omp_target_free(ones, device);
      source[kLength - 1] = work[kBytes - 2];
    }
    for (long k = 0; k < kObjects; ++k) {
      omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) nowait depend(in : source[0])
      cudaStream_t stream = omp_get_interop_ptr(object, omp_ipr_targetsync, NULL);
      int* middle = bounce + k * kLength;
      EXPECT(!cudaMemcpyAsync(middle, source, kBytes, cudaMemcpyDefault, stream));
      EXPECT(!cudaMemcpyAsync(copies + k * kLength, middle, kBytes, cudaMemcpyDefault, stream));
#pragma omp interop destroy(object) nowait
      __atomic_add_fetch(&gated, 1, __ATOMIC_RELAXED);
    }
  }
  for (long k = 1; k <= kObjects; ++k) EXPECT(copies[k * kLength - 1] == 42);
  free(work);
}
