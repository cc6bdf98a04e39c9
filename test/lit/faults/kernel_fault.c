// A kernel that traps or writes out of bounds ends the process with a message that names it. No
// join hangs or returns.
//
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -gline-tables-only -o %t
// DEFINE: %{fails} = sh -c '! %run "$@" 2>&1' sh %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not=returned --check-prefix
// RUN: %{fails} trap taskwait | %{check}=%{device}
// RUN: %{fails} write barrier | %{check}=%{device}
// RUN: %{fails} trap host_task | %{check}=%{device}
// RUN: %{fails} write exit | %{check}=%{device}
// RUN: env SLUICE_SYNC=1 %{fails} write taskwait | %{check}=%{device}-sync
#include <string.h>

#include "test.h"

static void start(int* x, int traps) {
  int* const nowhere = (int*)0x10;
  // hsa: sluice: error: {{.*}}running a kernel or copy failed: {{a kernel|a memory}}
  // hsa: in flight on device 0: target at {{.*}}kernel_fault.c:[[#@LINE+13]]
  // hsa: SLUICE_SYNC=1 runs one operation at a time
  // hsa-sync: sluice: error: target at {{.*}}kernel_fault.c:[[#@LINE+11]]: {{.*}} was illegal
  // hsa-sync-NEXT: in flight on device 0: target at {{.*}}kernel_fault.c:[[#@LINE+10]]
  // cuda: sluice: error: {{.*}}CUDA device 0: {{.*}} failed: {{.*}}CUDA_ERROR_
#pragma omp target nowait depend(inout : x[0])
  pause_us(20000);
  // host: sluice: error: device 0: target in start at line [[#@LINE+6]] ended in a {{trap|bad memory access}}
  // host-sync: sluice: error: device 0: target in start at line [[#@LINE+5]] ended in a bad memory access (SIGSEGV)
  // cuda: in flight on device 0: target at {{.*}}kernel_fault.c:[[#@LINE+4]]
  // cuda-sync: sluice: error: target at {{.*}}kernel_fault.c:[[#@LINE+3]]: CUDA device 0: {{.*}}CUDA_ERROR_ILLEGAL_ADDRESS
  // cuda-sync-NEXT: in flight on device 0: target at {{.*}}kernel_fault.c:[[#@LINE+2]]
  // cuda-sync-NOT: in flight
#pragma omp target nowait depend(inout : x[0]) is_device_ptr(nowhere)
  {
    if (traps) __builtin_trap();
    *nowhere = 1;
  }
  // cuda: SLUICE_SYNC=1 runs one operation at a time
#pragma omp target nowait depend(inout : x[0]) map(tofrom : x[0 : 1])
  ++*x;
}

int main(int argc, char** argv) {
  static int x;
  const int traps = strcmp(argv[1], "trap") == 0;
  if (strcmp(argv[2], "barrier") == 0) {
#pragma omp parallel num_threads(2)
    {
#pragma omp single
      start(&x, traps);
      puts("returned");
    }
  }
  start(&x, traps);
  if (strcmp(argv[2], "exit") == 0) return 0;
  if (strcmp(argv[2], "host_task") == 0) {
#pragma omp task depend(in : x)
    puts("returned");
  }
#pragma omp taskwait
  puts("returned");
}
