// Where libomp orders the regions, one that follows another still runs before the program ends.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %{gcc} -O2 -fopenmp -c %S/Inputs/by_gcc.c -o %t.o && %cc %s %t.o -o %t
// BUILD: mkdir -p %t.symbolic && python3 %S/Inputs/make_symbolic.py %{libomp_file} %t.symbolic/%{libomp_name}
// RUN: env LD_LIBRARY_PATH=%t.symbolic %run %t 2>&1 | FileCheck %s
// CHECK: the path is slow (the program has tasks or joins compiled by gcc
// CHECK: x is 3
#include "test.h"

static int x;

static void print_result(void) { printf("x is %d\n", x); }

int main(void) {
  atexit(print_result);
  for (int k = 0; k < 3; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    pause_us(10000), ++x;
  }
}
