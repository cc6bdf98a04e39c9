// Beyond the specification: a copy out waits for another thread's copy in of the same data, but not
// for the blocking region behind that copy. The region waits, for a bounded time, for its end.
//
// REQUIRES: overlap
// RUN: %run %t
// On the host device, only some seeds send a blocking copy through a queue.
// RUN: %if host %{ bash -c 'for seed in 1 2 3 4 5 6 7 8; do SLUICE_SHUFFLE=$seed %run %t || exit; done' %}
#include "test.h"

static void hold_until_told(int* flags, const int* shared) {
#pragma omp target map(to : shared[0 : 1]) is_device_ptr(flags)
  {
    __atomic_store_n(&flags[0], 1, __ATOMIC_RELAXED);
    flags[2] = await_flag(&flags[1], 1);
  }
}

static void write_and_tell(int* flags, int* shared) {
  int started = 0;
#pragma omp target map(from : started) is_device_ptr(flags)
  started = await_flag(&flags[0], 1);
  EXPECT(started);
#pragma omp target map(always, from : shared[0 : 1])
  shared[0] = 2;
#pragma omp target is_device_ptr(flags)
  __atomic_store_n(&flags[1], 1, __ATOMIC_RELAXED);
}

int main(void) {
  int shared = 1;
  int* const flags = omp_target_alloc(3 * sizeof(int), omp_get_default_device());
#pragma omp target is_device_ptr(flags)
  flags[0] = flags[1] = flags[2] = 0;
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 1) hold_until_told(flags, &shared);
    if (omp_get_thread_num() == 0) write_and_tell(flags, &shared);
  }
  int was_told = 0;
#pragma omp target map(from : was_told) is_device_ptr(flags)
  was_told = flags[2];
  EXPECT(was_told && shared == 2);
}
