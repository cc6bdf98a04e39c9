// On the host device a blocking region runs on its caller where it can. Neither the kernel nor the
// caller can tell from anything but the thread's id.
//
// REQUIRES: host
// BUILD: %cc %s -D_GNU_SOURCE -o %t -lm
// RUN: %run %t settings
// RUN: %run %t floating_point
// RUN: %run %t tasks
// RUN: %run %t threadprivate
// RUN: %run %t stack
// RUN: env OMP_PROC_BIND=true %run %t binding
// RUN: %run %t exit | FileCheck %s
// CHECK: the kernel has ended
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "test.h"

static int runs_on_caller(void) {
  int thread = 0;
#pragma omp target map(from : thread)
  thread = gettid();
  return thread == gettid();
}

static int threads_in_kernel(int new_value) {
  int threads = 0;
#pragma omp target map(from : threads)
  {
    threads = omp_get_max_threads();
    omp_set_num_threads(new_value);
  }
  return threads;
}

static void settings(void) {
  const int initial = omp_get_max_threads();
  EXPECT(threads_in_kernel(initial + 1) == initial && omp_get_max_threads() == initial);
  omp_set_num_threads(initial + 2);
  EXPECT(threads_in_kernel(initial + 3) == initial && omp_get_max_threads() == initial + 2);
  EXPECT(threads_in_kernel(initial + 3) == initial);
}

static void floating_point(void) {
  int rounding = 0;
  feclearexcept(FE_ALL_EXCEPT);
  errno = 0;
#pragma omp target
  {
    fesetround(FE_DOWNWARD);
    feraiseexcept(FE_DIVBYZERO);
    errno = EDOM;
  }
  EXPECT(errno != EDOM && fegetround() == FE_TONEAREST && !fetestexcept(FE_DIVBYZERO));
  feraiseexcept(FE_OVERFLOW);
#pragma omp target
  feclearexcept(FE_ALL_EXCEPT);
  EXPECT(fetestexcept(FE_OVERFLOW));
  fesetround(FE_UPWARD);
#pragma omp target map(from : rounding)
  rounding = fegetround();
  EXPECT(rounding == FE_TONEAREST);
}

// The kernel's joins are its own.
static void tasks(void) {
  int* const flag = llvm_omp_target_alloc_host(sizeof(int), 0);
  int released = *flag = 0, level = -1;
  if (!getenv("SLUICE_MAX_QUEUES")) {
#pragma omp target nowait is_device_ptr(flag) map(from : released)
    released = await_flag(flag, 1);
#pragma omp target is_device_ptr(flag)
    {
#pragma omp taskwait
      __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    }
#pragma omp taskwait
    EXPECT(released);
  }
#pragma omp parallel if (0)
#pragma omp target map(from : level)
  level = omp_get_level();
  EXPECT(level == 0);
}

static void threadprivate(void) {
  static _Thread_local int own = -1;
#pragma omp parallel num_threads(4)
  own = omp_get_thread_num();
#pragma omp target parallel num_threads(2)
  pause_us(1);
#pragma omp target parallel num_threads(2) nowait
  pause_us(1);
#pragma omp taskwait
#pragma omp parallel num_threads(4)
  EXPECT(own == omp_get_thread_num());
}

#pragma omp begin declare target
static __attribute__((noinline)) int use_stack(void) {
  volatile char local[5 << 20];
  for (long i = sizeof local - 1; i >= 0; i -= 1024) local[i] = 1;
  return local[sizeof local - 1];
}
#pragma omp end declare target

static __attribute__((noinline)) void stack(void) {
  volatile unsigned char local[4 << 20];
  int used = local[0] = 0;
#pragma omp target map(from : used)
  used = use_stack();
  EXPECT(used + local[0] == 1);
}

static int started, ended;

static void* leave(void* unused) {
  EXPECT(await_flag(&started, 1));
  exit(0);
}

static void report(void) {
  if (__atomic_load_n(&ended, __ATOMIC_RELAXED)) puts("the kernel has ended");
}

static void exit_during_kernel(void) {
  int *begin = &started, *end = &ended;
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, leave, NULL) == 0);
#pragma omp target is_device_ptr(begin, end)
  {
    __atomic_store_n(begin, 1, __ATOMIC_RELEASE);
    pause_us(50000);
    __atomic_store_n(end, 1, __ATOMIC_RELAXED);
  }
  pause();
}

static int cpus(void) {
  cpu_set_t set;
  EXPECT(sched_getaffinity(0, sizeof set, &set) == 0);
  return CPU_COUNT(&set);
}

int main(int argc, char** argv) {
  atexit(report);
  const int cpus_at_start = cpus();
  runs_on_caller();  // The first shows what settings a new thread has.
  const int shortcut = runs_on_caller();
  if (!strcmp(argv[1], "binding")) {
    EXPECT(cpus() == cpus_at_start);
    return 0;
  }
  EXPECT(shortcut);
  if (!strcmp(argv[1], "settings")) settings();
  if (!strcmp(argv[1], "floating_point")) floating_point();
  if (!strcmp(argv[1], "tasks")) tasks();
  if (!strcmp(argv[1], "threadprivate")) threadprivate();
  if (!strcmp(argv[1], "stack")) stack();
  if (!strcmp(argv[1], "exit")) exit_during_kernel();
}
