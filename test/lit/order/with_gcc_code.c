// Regions keep their order with the tasks, teams and barriers that gcc compiled, on the fast path.
// Only a libomp that binds its own functions hides gcc's tasks, and so forces the slow path.
//
// REQUIRES: host
// BUILD: %{gcc} -O2 -fopenmp -c %S/Inputs/by_gcc.c -o %t.o && %cc %s %t.o -o %t
// BUILD: %{gcc} -O2 -fopenmp -shared -fPIC -fno-plt -Wl,-z,now,-z,relro %S/Inputs/by_gcc.c -o %t.so
// BUILD: %cc %s %t.so -o %t.shared
// BUILD: %{gcc} -O2 -fopenmp -DWITHOUT_TASKS -c %S/Inputs/by_gcc.c -o %t.o
// BUILD: %cc -DWITHOUT_TASKS %s %t.o -o %t.barriers
// BUILD: mkdir -p %t.symbolic && python3 %S/Inputs/make_symbolic.py %{libomp_file} %t.symbolic/%{libomp_name}
// DEFINE: %{symbolic} = env SLUICE_STATS=1 LD_LIBRARY_PATH=%t.symbolic %run
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: env SLUICE_STATS=1 %run %t.shared 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: sluice: path: fast
// CHECK: sluice: tasks left to libomp: 1
// RUN: %if !sanitizer %{ %{symbolic} %t.barriers 2>&1 | FileCheck %s %}
// RUN: %if !sanitizer %{ %{symbolic} %t 2>&1 | FileCheck %s --check-prefix=SYMBOLIC %}
// SYMBOLIC: sluice: path: slow (the program has tasks or joins compiled by gcc, and {{.*}} hides them
#include "test.h"

typedef void Construct(void (*body)(void));
Construct in_gcc_parallel, in_gcc_taskgroup, in_gcc_loop, in_gcc_sections, in_gcc_single,
    in_gcc_copyprivate;
void in_gcc_task(void (*body)(void), int* dependence);
void gcc_taskwait(void);

static int x;

static void increment_on_device(void) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
  {
    pause_us(5000);
    ++x;
  }
}

static void expect_barriers_to_wait(void) {
  Construct* const constructs[] = {in_gcc_loop, in_gcc_sections, in_gcc_single, in_gcc_copyprivate};
  for (int k = 0; k < 4; ++k) {
#pragma omp single
    x = 0;
    constructs[k](increment_on_device);
    EXPECT(x == 1);
#pragma omp barrier
  }
}

#ifndef WITHOUT_TASKS
static void double_on_host(void) {
  pause_us(2000);
  x *= 2;
}

static void expect_tasks_in_order(void) {
  x = 1;
  increment_on_device();
  in_gcc_task(double_on_host, &x);
  increment_on_device();
  gcc_taskwait();
  EXPECT(x == 5);
  in_gcc_taskgroup(increment_on_device);
  EXPECT(x == 6);
}
#else
static void expect_tasks_in_order(void) {}
#endif

int main(void) {
  in_gcc_parallel(increment_on_device);
  EXPECT(x == 1);
  expect_barriers_to_wait();
#pragma omp parallel num_threads(2)
  {
#pragma omp single
    expect_tasks_in_order();
    expect_barriers_to_wait();
  }
}
