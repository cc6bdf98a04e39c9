// What a kernel prints has come out by the time that the program learns of its end.
//
// UNSUPPORTED: hsa
// RUN: %run %t | FileCheck %s
// CHECK: kernel 1
// CHECK-NEXT: after the region
// CHECK-NEXT: kernel 2
// CHECK-NEXT: kernel 3
// CHECK-NEXT: after the taskwait
// CHECK-NEXT: kernel 4
// CHECK-NEXT: in the successor
// CHECK-NEXT: kernel 5
#include "test.h"

static int order;

static void print_later(int number) {
#pragma omp target nowait depend(inout : order)
  printf("kernel %d\n", number);
}

int main(void) {
#pragma omp target
  printf("kernel %d\n", 1);
  puts("after the region");
  print_later(2);
  print_later(3);
#pragma omp taskwait
  puts("after the taskwait");
  print_later(4);
#pragma omp task depend(in : order)
  puts("in the successor");
  print_later(5);
}
