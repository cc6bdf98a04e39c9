// A routine that can fail does so, says why, and changes nothing.
//
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not=sluice:
#include "test.h"

int main(void) {
  const int host = omp_get_initial_device(), none = host + 5;
  int v[8] = {1};
  int* d = omp_target_alloc(sizeof v, 0);
  const size_t one[] = {1};

  // CHECK: sluice: warning: omp_target_alloc failed: there is no device
  EXPECT(omp_target_alloc(8, none) == NULL);
  // CHECK: sluice: warning: omp_target_memcpy failed: the length is negative
  EXPECT(omp_target_memcpy(d, v, -1, 0, 0, 0, host) != 0);
  // CHECK: sluice: warning: omp_target_memcpy_async failed: the list of depend objects is null
  EXPECT(omp_target_memcpy_async(v, d, sizeof v, 0, 0, host, 0, 1, NULL) != 0);
  // CHECK: sluice: warning: omp_target_memcpy_rect failed: a pointer is null
  EXPECT(omp_target_memcpy_rect(v, NULL, 4, 1, one, one, one, one, one, host, 0) != 0);
  // CHECK: sluice: warning: omp_target_memcpy_rect failed: {{.*}} dimensions must be positive
  EXPECT(omp_target_memcpy_rect(v, d, 4, 0, one, one, one, one, one, host, 0) != 0);
  // CHECK: sluice: warning: omp_target_memset failed: there is no device
  EXPECT(omp_target_memset(v, 0, sizeof v, none) == NULL);
  // CHECK: sluice: warning: omp_target_associate_ptr failed: the host has no device memory
  EXPECT(omp_target_associate_ptr(v, d, sizeof v, 0, host) != 0);
  // CHECK: sluice: warning: omp_pause_resource failed: there is no device
  EXPECT(omp_pause_resource(omp_pause_soft, none) != 0);

#pragma omp target data map(alloc : v[0 : 4])
  {
    // CHECK: sluice: warning: omp_target_associate_ptr failed: 32 bytes at {{.*}} overlap 16 bytes at {{.*}}, mapped by target data
    EXPECT(omp_target_associate_ptr(v, d, sizeof v, 0, 0) != 0);
    // CHECK: sluice: warning: omp_target_disassociate_ptr failed: {{.*}} is not associated with memory of device 0; it lies in
    EXPECT(omp_target_disassociate_ptr(v, 0) != 0);
    EXPECT(omp_target_is_present(v, 0));
  }

  EXPECT(llvm_omp_target_lock_mem(v, 16, 0) == v);
  // CHECK: sluice: warning: llvm_omp_target_lock_mem failed: 16 bytes at {{.*}} partly overlap the 16 locked bytes
  EXPECT(llvm_omp_target_lock_mem(v + 2, 16, 0) == NULL);
  llvm_omp_target_unlock_mem(v, 0);
#pragma omp taskwait
  EXPECT(v[0] == 1);
}
