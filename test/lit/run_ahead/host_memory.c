// A kernel may reach host memory through a pointer that is stored on the device, so no region runs
// ahead while the program has memory that kernels can reach.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %ahead %run %t pinned 2>&1 | FileCheck %s
// RUN: %ahead %run %t shared 2>&1 | FileCheck %s
// RUN: %ahead %run %t locked 2>&1 | FileCheck %s
// CHECK: sluice: constructs run ahead: 1{{$}}
// CHECK: sluice: run-ahead was off because: the program had pinned or managed memory
#include <stdint.h>
#include <string.h>

#include "test.h"

static void write_through_stored_pointer(int* on_host, const int* on_device) {
  uintptr_t stored = (uintptr_t)on_device;
  *on_host = 0;
#pragma omp target data map(to : stored)
  {
#pragma omp target map(stored)
    {
      pause_us(20000);
      *(int*)stored = 1;  // NOLINT(performance-no-int-to-ptr)
    }
    EXPECT(*on_host == 1);
  }
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  if (strcmp(argv[1], "pinned") == 0) {
    int* const memory = llvm_omp_target_alloc_host(sizeof(int), 0);
    write_through_stored_pointer(memory, memory);
    llvm_omp_target_free_host(memory, 0);
  } else if (strcmp(argv[1], "shared") == 0) {
    int* const memory = llvm_omp_target_alloc_shared(sizeof(int), 0);
    write_through_stored_pointer(memory, memory);
    llvm_omp_target_free_shared(memory, 0);
  } else {
    static _Alignas(4096) int page[1024];
    write_through_stored_pointer(page, llvm_omp_target_lock_mem(page, sizeof page, 0));
    llvm_omp_target_unlock_mem(page, 0);
  }
#pragma omp target
  pause_us(1);
}
