// Threads that each make blocking regions stay concurrent, also after one of them has run ahead.
// Each pair of regions here ends only if the two run side by side.
//
// REQUIRES: overlap
// RUN: %ahead %run %t 2>&1 | FileCheck %s
// CHECK: sluice: constructs run ahead: {{[1-9]}}
// CHECK: sluice: run-ahead was off because: the thread was in a parallel region; another thread
#include <pthread.h>

#include "test.h"

static int flags[2], is_late;

static void meet(int own, int round) {
  int* f = flags;
#pragma omp target map(is_late)
  {
    __atomic_store_n(&f[own], round, __ATOMIC_RELAXED);
    if (!await_flag(&f[1 - own], round)) is_late = 1;
  }
}

static void* meet_in_rounds(void* own) {
  for (int round = 21; round <= 40; ++round) meet(own != NULL, round);
  return NULL;
}

static void run_ahead(void) {
#pragma omp target
  pause_us(1000);
}

int main(void) {
#pragma omp target data map(tofrom : flags, is_late)
  {
    run_ahead();
#pragma omp parallel num_threads(2)
    for (int round = 1; round <= 20; ++round) meet(omp_get_thread_num(), round);
    run_ahead();
    pthread_t other;
    EXPECT(pthread_create(&other, NULL, meet_in_rounds, flags) == 0);
    meet_in_rounds(NULL);
    pthread_join(other, NULL);
  }
  EXPECT(!is_late);
}
