// What kernels and the host print comes out in the program's order.
//
// UNSUPPORTED: hsa
// RUN: %ahead %run %t 2>%t.stats | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=STATS < %t.stats
// CHECK: kernel 0
// CHECK-NEXT: host 0
// CHECK-NEXT: kernel 1
// CHECK-NEXT: host 1
// STATS: sluice: run-ahead was off because: the region's image can print
#include "test.h"

int main(void) {
  for (int turn = 0; turn < 2; ++turn) {
#pragma omp target
    {
      pause_us(20000);
      printf("kernel %d\n", turn);
    }
    printf("host %d\n", turn);
  }
}
