// ROCm pins memory for the length of one copy. Such a pin may end at any time, so no copy of
// Sluice's may rely on it.
//
// BUILD: %cc %s -o %t %link_hsa
// RUN: %run %t
#include <hsa/hsa_ext_amd.h>

#include "test.h"

enum { kCount = 1 << 16 };
static int values[kCount];

int main(void) {
  int* const is_unpinned = llvm_omp_target_alloc_host(sizeof(int), 0);
  *is_unpinned = 0;
  void* for_gpu = NULL;
  EXPECT(hsa_amd_memory_lock(values, sizeof values, NULL, 0, &for_gpu) == HSA_STATUS_SUCCESS);

#pragma omp target nowait map(from : values) is_device_ptr(is_unpinned)
  {
    const int has_seen_it = await_flag(is_unpinned, 1);
    for (int k = 0; k < kCount; ++k) values[k] = has_seen_it + k;
  }
  EXPECT(hsa_amd_memory_unlock(values) == HSA_STATUS_SUCCESS);
  __atomic_store_n(is_unpinned, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  for (int k = 0; k < kCount; ++k) EXPECT(values[k] == 1 + k);
}
