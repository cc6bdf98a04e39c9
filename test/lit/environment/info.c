// Each bit of LIBOMPTARGET_INFO prints its own topic and no other.
//
// BUILD: %cc %s -g -o %t
// DEFINE: %{only} = FileCheck %s --implicit-check-not=sluice: --check-prefix
// RUN: %run %t 2>&1 | count 0
// RUN: env LIBOMPTARGET_INFO=1 %run %t 2>&1 | %{only}=CONSTRUCTS
// RUN: env LIBOMPTARGET_INFO=2 %run %t 2>&1 | %{only}=FOUND
// RUN: env LIBOMPTARGET_INFO=4 %run %t 2>&1 | %{only}=TABLE
// RUN: env LIBOMPTARGET_INFO=8 %run %t 2>&1 | %{only}=CHANGES
// RUN: env LIBOMPTARGET_INFO=0x10 %run %t 2>&1 | %{only}=LAUNCHES
// RUN: env 'LIBOMPTARGET_INFO= 32 ' %run %t 2>&1 | %{only}=TRANSFERS
// RUN: env LIBOMPTARGET_INFO=64 %run %t 2>&1 | %{only}=ABSENT
// RUN: env LIBOMPTARGET_INFO=-1 %run %t 2>&1 | grep -c 'sluice: info' | grep -x 12
#include "test.h"

int main(void) {
  int v[4] = {0};
  int* nowhere = NULL;
  // CONSTRUCTS: sluice: info: device 0: target data or target enter data at {{.*}}info.c:[[#@LINE+4]]
  // CONSTRUCTS-NEXT: to: 'v' (16 bytes
  // CHANGES: sluice: info: device 0: added 'v' (16 bytes
  // TRANSFERS: sluice: info: device 0: copying 16 bytes to the device, at offset 0 of 'v'
#pragma omp target enter data map(to : v)
  // CONSTRUCTS: sluice: info: device 0: target at {{.*}}info.c:[[#@LINE+8]], nowait
  // CONSTRUCTS-NEXT: always, from: 'v[1:2]' (8 bytes
  // FOUND: sluice: info: device 0: 'v[1:2]' {{.*}} is in 'v' {{.*}}; references: 1
  // ABSENT: sluice: info: device 0: 'nowhere' {{.*}} is not mapped
  // LAUNCHES: sluice: info: device 0: launching __omp_offloading_{{.*}}_main_l[[#@LINE+4]]
  // TRANSFERS: sluice: info: device 0: copying 8 bytes from the device, at offset 4 of 'v'
  // TABLE: sluice: info: device 0 has:
  // TABLE-NEXT: 'v' (16 bytes {{.*}}; references: 1
#pragma omp target map(always, from : v[1 : 2]) nowait
  v[1] = nowhere == NULL;
#pragma omp taskwait
  // CONSTRUCTS: sluice: info: device 0: target data or target exit data
  // CONSTRUCTS-NEXT: delete: 'v'
  // FOUND: sluice: info: device 0: 'v' {{.*}} is in 'v'
  // CHANGES: sluice: info: device 0: removed 'v'
#pragma omp target exit data map(delete : v)
  EXPECT(v[1] == 1);
}
