// libomp's barriers do not wait for a detached task whose parent has ended, so a region behind one
// can be released after its team is gone. It must not write to that team's place on the stack.
//
// UNSUPPORTED: sanitizer
// RUN: %run %t
#include "test.h"

static omp_event_handle_t event;
static int token, *done;

__attribute__((noinline)) static void leave_region_behind(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
  {
    omp_event_handle_t own = (omp_event_handle_t)0;
#pragma omp task detach(own) depend(out : token)
    {
    }
    event = own;
    int* const flag = done;
#pragma omp target nowait depend(in : token) is_device_ptr(flag)
    *(volatile int*)flag = 1;
  }
}

__attribute__((noinline)) static void release_it_over_a_pattern(void) {
  volatile signed char pattern[1 << 14];
  for (size_t i = 0; i < sizeof pattern; ++i) pattern[i] = -1;
#pragma omp parallel num_threads(2)
  {
#pragma omp masked
    omp_fulfill_event(event);
    for (int ms = 0; ms < 10000 && !__atomic_load_n(done, __ATOMIC_RELAXED); ++ms) {
#pragma omp task
      pause_us(1000);
#pragma omp taskwait
#pragma omp taskyield
    }
  }
  for (size_t i = 0; i < sizeof pattern; ++i) EXPECT(pattern[i] == -1);
}

int main(void) {
  done = llvm_omp_target_alloc_host(sizeof(int), 0);
  *done = 0;
  leave_region_behind();
  release_it_over_a_pattern();
  EXPECT(*done == 1);
}
