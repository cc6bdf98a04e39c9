// OpenMP's variables choose the device and bound the grid; LLVM's makes streams in advance.
//
// RUN: env 'OMP_NUM_TEAMS= 2' OMP_TEAMS_THREAD_LIMIT=1 %run %t | FileCheck %s --check-prefix=SMALL
// SMALL: device 0, 2 teams of 1
// RUN: env OMP_NUM_TEAMS=0 OMP_TEAMS_THREAD_LIMIT=0 %run %t | FileCheck %s --check-prefix=ANY
// ANY: device 0,
// RUN: %if host %{ env 'OMP_DEFAULT_DEVICE= 2 ' %run %t | grep 'device 2,' %}
// RUN: env OMP_DEFAULT_DEVICE=99 not %run %t 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: sluice: error: target: there is no device 99
// RUN: env -u SLUICE_MAX_QUEUES SLUICE_STATS=1 LIBOMPTARGET_NUM_INITIAL_STREAMS=8 LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES=8 %run %t 2>&1 | FileCheck %s
// CHECK: streams made: 8
// CHECK: queues made: 8
#include "test.h"

int main(void) {
  int device = -1, teams = 0, threads = 0;
#pragma omp target teams distribute parallel for map(tofrom : device, teams, threads)
  for (int i = 0; i < 100000; ++i) {
    if (i > 0) continue;
    device = omp_get_device_num();
    teams = omp_get_num_teams();
    threads = omp_get_num_threads();
  }
  printf("device %d, %d teams of %d\n", device, teams, threads);
}
