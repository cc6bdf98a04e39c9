// Pinned memory is copied directly. Memory that is not, or only in part, is staged.
//
// RUN: env SLUICE_STATS=1 %run %t a 2>&1 | FileCheck %s --check-prefixes=CHECK,DIRECT
// RUN: env SLUICE_STATS=1 %run %t l 2>&1 | FileCheck %s --check-prefixes=CHECK,DIRECT
// RUN: env SLUICE_STATS=1 %run %t p 2>&1 | FileCheck %s --check-prefixes=CHECK,STAGED
// RUN: env SLUICE_STATS=1 %run %t u 2>&1 | FileCheck %s --check-prefixes=CHECK,STAGED
// CHECK: bytes to device: 8000800
// CHECK: bytes from device: 8000800
// DIRECT: bytes staged: 0
// STAGED: bytes staged: 16001600
#include "round_trips.h"

int main(int argc, char** argv) {
  const size_t bytes = kLarge * sizeof(int);
  int* v = argv[1][0] == 'a' ? llvm_omp_target_alloc_host(bytes, 0) : malloc(bytes);
  if (argv[1][0] == 'p') EXPECT(llvm_omp_target_lock_mem(v, 40, 0) == v);
  if (argv[1][0] == 'l' || argv[1][0] == 'u') {
    EXPECT(llvm_omp_target_lock_mem(v, bytes, 0) == v);
    EXPECT(llvm_omp_target_lock_mem(v + 5, 40, 0) == v + 5);  // Locks nest.
    llvm_omp_target_unlock_mem(v + 5, 0);
  }
  if (argv[1][0] == 'u') llvm_omp_target_unlock_mem(v, 0);
  make_round_trips(v);
}
