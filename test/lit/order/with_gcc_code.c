// Regions keep their order with tasks and teams that gcc compiled. A gcc barrier that no hook sees
// puts the whole process on the slow path.
//
// REQUIRES: host
// BUILD: gcc -O2 -fopenmp -c %S/Inputs/by_gcc.c -o %t.o && %cc %s %t.o -o %t
// BUILD: gcc -O2 -fopenmp -DWITH_LOOP -c %S/Inputs/by_gcc.c -o %t.o
// BUILD: %cc -DWITH_LOOP %s %t.o -o %t.loop
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s
// RUN: env SLUICE_STATS=1 %run %t.loop 2>&1 | FileCheck %s --check-prefix=LOOP
// CHECK: sluice: path: fast
// CHECK: sluice: tasks left to libomp: 1
// LOOP: sluice: path: slow (the program has barriers compiled by gcc
#include "test.h"

void in_gcc_parallel(void (*body)(void));
void in_gcc_task(void (*body)(void), int* dependence);
void in_gcc_loop(void (*body)(void));
void gcc_taskwait(void);

static int x;

static void increment_on_device(void) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
  {
    pause_us(5000);
    ++x;
  }
}

static void double_on_host(void) {
  pause_us(2000);
  x *= 2;
}

int main(void) {
  in_gcc_parallel(increment_on_device);
  EXPECT(x == 1);
#pragma omp parallel num_threads(2)
  {
#pragma omp single
    {
      increment_on_device();
      in_gcc_task(double_on_host, &x);
      increment_on_device();
      gcc_taskwait();
      EXPECT(x == 5);
    }
#ifdef WITH_LOOP
    in_gcc_loop(increment_on_device);
    EXPECT(x == 6);
#endif
  }
}
