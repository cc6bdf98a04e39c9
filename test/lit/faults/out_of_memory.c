// Work that needs more memory together than the device has still completes, if each part fits.
//
// BUILD: %cc %s -g -o %t
// RUN: env SLUICE_MEMORY_LIMIT_MIB=16 SLUICE_MAX_PENDING=256 SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: waits for memory: {{[1-9]}}
// RUN: env SLUICE_MEMORY_LIMIT_MIB=16 not %run %t too_much 2>&1 | FileCheck %s --check-prefix=FAIL
#include "pressure.h"

// The allocation waits for the tasks that are held, but not for all that will ever be.
static void allocation_beside_a_flood(void) {
  int done = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    int x = 0;
    while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
      ++x;
    }
#pragma omp taskwait
  } else {
    pause_us(20000);
    EXPECT(omp_target_alloc(17 << 20, omp_get_default_device()) == NULL);
    __atomic_store_n(&done, 1, __ATOMIC_RELAXED);
  }
}

int main(int argc, char** argv) {
  const size_t mib = 1 << 20;
  if (argc == 1) {
    complete_under_pressure(16 * mib);
    allocation_beside_a_flood();
    return 0;
  }
  char *first = malloc(10 * mib), *second = malloc(8 * mib);
#pragma omp target enter data map(alloc : first[0 : 10 * mib])
  // FAIL: sluice: error: target at {{.*}}out_of_memory.c:[[#@LINE+1]]: device 0 is out of memory: Sluice holds 10485760 bytes, 6291456 are free, and 8388608 more are needed for 'second[0:8 * mib]'
#pragma omp target nowait map(alloc : second[0 : 8 * mib])
  second[0] = 1;
}
