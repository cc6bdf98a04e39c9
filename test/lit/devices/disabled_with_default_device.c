// With offload disabled, a job script's OMP_DEFAULT_DEVICE does no harm: routines use the host, as
// constructs do.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: env OMP_TARGET_OFFLOAD=disabled OMP_DEFAULT_DEVICE=3 %run %t 2>&1 | count 0
#include "test.h"

int main(void) {
  const int device = omp_get_default_device(), host = omp_get_initial_device();
  EXPECT(device == 3 && host == 0);
  int value = 1, on_host = 0;
#pragma omp target enter data map(to : value)
#pragma omp target map(value, on_host) nowait
  ++value, on_host = omp_is_initial_device();
#pragma omp taskwait
  EXPECT(omp_target_is_present(&value, device) && omp_get_mapped_ptr(&value, device) == &value);
  EXPECT(omp_target_is_accessible(&value, sizeof value, device));
#pragma omp target exit data map(from : value)
  EXPECT(value == 2 && on_host);

  int* const scratch = omp_target_alloc(2 * sizeof value, device);
  EXPECT(scratch && !omp_target_memcpy(scratch, &value, sizeof value, 0, 0, device, host));
  const size_t zero = 0, one = 1, two = 2;
  EXPECT(!omp_target_memcpy_rect(scratch, &value, sizeof value, 1, &one, &one, &zero, &two, &one,
                                 device, host));
#pragma omp target is_device_ptr(scratch)
  scratch[0] += scratch[1];
  EXPECT(!omp_target_memcpy_async(&value, scratch, sizeof value, 0, 0, host, device, 0, NULL));
#pragma omp taskwait
  EXPECT(value == 4);
  omp_target_free(scratch, device);

  void* const pinned = llvm_omp_target_alloc_host(1, device);
  EXPECT(pinned && llvm_omp_target_lock_mem(&value, sizeof value, device) == &value);
  llvm_omp_target_unlock_mem(&value, device);
  llvm_omp_target_free_host(pinned, device);
}
