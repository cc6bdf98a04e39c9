// A new stream avoids the queue of a long kernel, unless busy tracking is off. Even there, an
// independent region runs beside that kernel, though a wait for the region would last for both.
//
// REQUIRES: agent
// DEFINE: %{logged} = rm -f %t.log && env LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES=2 SIMULATED_HSA_LOG=%t.log
// RUN: %{logged} %run %t
// RUN: FileCheck %s --check-prefixes=CHECK,ON < %t.log
// RUN: %{logged} LIBOMPTARGET_AMDGPU_HSA_QUEUE_BUSY_TRACKING=0 %run %t unordered
// RUN: FileCheck %s --check-prefixes=CHECK,OFF < %t.log
// CHECK: queue [[#BUSY:]] {{.*}}_start_long_kernel_
// ON-NOT: queue [[#BUSY]]
// ON-COUNT-6: queue [[#1 - BUSY]] {{.*}}_main_
// ON-NOT: queue
// OFF: queue [[#BUSY]] {{.*}}_main_
#include "test.h"

static void start_long_kernel(int* done, int* seen) {
#pragma omp target nowait is_device_ptr(done, seen) depend(out : seen[0])
  *seen = await_flag(done, 1);
}

int main(int argc, char** argv) {
  int* const cells = llvm_omp_target_alloc_host(3 * sizeof(int), 0);
  int *const done = &cells[0], *const seen = &cells[1], *const count = &cells[2];
  *done = *seen = *count = 0;
  static char keys[6];
  start_long_kernel(done, seen);
  for (int k = 0; k < 6; ++k) {
#pragma omp target nowait is_device_ptr(count) depend(out : keys[k])
    __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    // After the wait, the region's queue is sure to be idle again.
    if (argc == 1) {
#pragma omp taskwait depend(in : keys[k])
    }
  }
  EXPECT(await_flag(count, 6));
  __atomic_store_n(done, 1, __ATOMIC_RELEASE);
#pragma omp taskwait
  EXPECT(*seen == 1);
}
