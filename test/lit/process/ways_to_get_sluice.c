// However a program gets Sluice, it runs right, with no LLVM library in the process but libomp.
// The vendor libraries are not loaded either, as nobody asks for them.
//
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t
// BUILD: %cc %s -o %t.linked %link_sluice
// RUN: env SLUICE_STATS=1 %run %t > %t.out 2>&1
// RUN: env SLUICE_STATS=1 %by_library_path %t.linked >> %t.out 2>&1
// RUN: env SLUICE_STATS=1 %by_library_path %t >> %t.out 2>&1
// RUN: env SLUICE_STATS=1 SLUICE_SCHEDULER=libomp %run %t >> %t.out 2>&1
// RUN: FileCheck %s < %t.out
// RUN: not grep -E 'mapped: .*(libomptarget|libLLVM|libcublas|libcusolver)' %t.out
// CHECK: mapped: {{.*}}/libsluice.so
// CHECK: sluice: path: fast
// CHECK: mapped: {{.*}}/libsluice.so
// CHECK: sluice: path: fast
// CHECK: mapped: {{.*}}/libsluice.so
// CHECK: sluice: path: slow (the program calls libomp directly
// CHECK: sluice: path: slow (SLUICE_SCHEDULER=libomp)
// CHECK: sluice: tasks left to libomp: 11
#include <string.h>

#include "test.h"

int main(void) {
  int x = 0, on_host = 1;
  omp_interop_t object = omp_interop_none;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    for (int k = 0; k < 10; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x, on_host)
      {
        pause_us(500);
        x += x == k;
        on_host = omp_is_initial_device();
      }
    }
#pragma omp interop init(targetsync : object) nowait depend(inout : x)
#pragma omp task depend(in : x)
    EXPECT(x == 10 && !on_host);
  }
  EXPECT(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL) && omp_get_num_devices() > 0);
#pragma omp interop destroy(object)

  FILE* maps = fopen("/proc/self/maps", "r");
  EXPECT(maps);
  for (char line[1024]; fgets(line, sizeof line, maps);) {
    if (strstr(line, "r-xp") && strchr(line, '/')) printf("mapped: %s", strchr(line, '/'));
  }
  fclose(maps);
}
