// gdb runs a program on the host device, and stops at a breakpoint in a region.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %cc -O0 -g %s -o %t
// RUN: %run gdb -nx -q -batch -iex 'set debuginfod enabled off' -ex 'break in_region' -ex run \
// RUN:   -ex backtrace -ex continue %t 2>&1 | FileCheck %s
// CHECK: hit Breakpoint 1{{.*}} in_region (value=41)
// CHECK: __omp_offloading_{{.*}}_main_l
// CHECK: exited normally
#include "test.h"

static int in_region(int value) { return value + 1; }

int main(void) {
  int value = 41;
#pragma omp target map(value)
  value = omp_is_initial_device() ? 0 : in_region(value);
  EXPECT(value == 42);
}
