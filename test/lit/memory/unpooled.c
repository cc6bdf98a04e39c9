// With LLVM's variable at 0, each block is an allocation of the driver's of its exact size, and is
// freed with its mapping. Any other value that LLVM would shrug off gets only a warning.
//
// REQUIRES: cuda-driver
// BUILD: %cc %s -o %t %link_driver
// RUN: env LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0 %run %t
// RUN: env LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=8M not %run %t 2>&1 | FileCheck %s
// CHECK: sluice: warning: LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=8M is not valid: {{.*}}; it is ignored
// CHECK-NEXT: expected
#include <cuda.h>

#include "test.h"

// Zero unless an allocation starts there.
static size_t allocation_at(const void* address) {
  CUdeviceptr start = 0;
  size_t bytes = 0;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                 CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void* answers[] = {&start, &bytes};
  EXPECT(!cuPointerGetAttributes(2, asked, answers, (CUdeviceptr)address));
  return start == (CUdeviceptr)address ? bytes : 0;
}

int main(void) {
  static int first[100], second[7];
  int* const shared = llvm_omp_target_alloc_host(sizeof(int) + 2 * sizeof(void*), 0);
  void** const seen = (void**)shared;
  int* const go = (int*)(seen + 2);
  seen[0] = seen[1] = NULL;
  *go = 0;
#pragma omp target nowait map(tofrom : first, second) is_device_ptr(seen, go)
  {
    ((void* volatile*)seen)[0] = first;
    ((void* volatile*)seen)[1] = second;
    first[0] = await_flag(go, 1);
  }
  while (!__atomic_load_n(&seen[0], __ATOMIC_RELAXED) ||
         !__atomic_load_n(&seen[1], __ATOMIC_RELAXED))
    pause_us(100);
  const int is_exact =
      allocation_at(seen[0]) == sizeof first && allocation_at(seen[1]) == sizeof second;
  __atomic_store_n(go, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  EXPECT(first[0] == 1 && is_exact);
  EXPECT(allocation_at(seen[0]) != sizeof first && allocation_at(seen[1]) != sizeof second);

  void* const memory = omp_target_alloc(1001, 0);
  EXPECT(allocation_at(memory) == 1001);
  omp_target_free(memory, 0);
  EXPECT(allocation_at(memory) != 1001);
}
