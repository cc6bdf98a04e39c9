// Once a clock has followed each of 32 constructs, the next ones wait themselves, for as long as
// that goes on. Each count includes the construct that maps the cell.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %ahead %run %t each 2>&1 | FileCheck %s --check-prefixes=EACH,TIMED
// RUN: %ahead %run %t resumes 2>&1 | FileCheck %s --check-prefixes=RESUMES,TIMED
// RUN: %ahead %run %t pairs 2>&1 | FileCheck %s --check-prefix=PAIRS
// RUN: %ahead %run %t other_thread 2>&1 | FileCheck %s --check-prefix=OTHER
// RUN: %ahead %run %t pinned 2>&1 | FileCheck %s --check-prefix=PINNED
// EACH: sluice: constructs run ahead: 33{{$}}
// RESUMES: sluice: constructs run ahead: 132{{$}}
// TIMED: sluice: run-ahead was off because: the program read a clock
// PAIRS: sluice: constructs run ahead: 201{{$}}
// OTHER: sluice: run-ahead was off because: another thread had started or offloaded lately{{$}}
// PINNED: sluice: run-ahead was off because: the program had pinned or managed memory{{$}}
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "Inputs/slow_region.h"

enum { kSteps = 100, kRegionsUntilAlone = 1100 };
static int cell, regions;
static int is_asked;

static void count(int times) {
  for (int turn = 0; turn < times; ++turn, ++regions) {
#pragma omp target map(cell)
    ++cell;
  }
}

static void time_steps(int regions_in_step) {
  for (int step = 0; step < kSteps; ++step) {
    count(regions_in_step);
    omp_get_wtime();
  }
}

static void time_each(void) {
  time_steps(1);
  EXPECT(has_waited(slow_region(&cell)));
  ++regions;
}

static void* read_clock_when_asked(void* unused) {
  for (int step = 0; step < kSteps; ++step) {
    while (!__atomic_load_n(&is_asked, __ATOMIC_ACQUIRE)) sched_yield();
    EXPECT(time(NULL) > 0);
    __atomic_store_n(&is_asked, 0, __ATOMIC_RELEASE);
  }
  return unused;
}

// Another thread's clock does not hold this thread up, so it is no reason to wait.
static void time_on_other_thread(void) {
  pthread_t other;
  EXPECT(pthread_create(&other, NULL, read_clock_when_asked, NULL) == 0);
  count(kRegionsUntilAlone);
  for (int step = 0; step < kSteps; ++step) {
    count(1);
    __atomic_store_n(&is_asked, 1, __ATOMIC_RELEASE);
    while (__atomic_load_n(&is_asked, __ATOMIC_ACQUIRE)) sched_yield();
  }
  pthread_join(other, NULL);
}

// Without its clocks this loop would still wait, so they are not given as the reason.
static void time_with_pinned_memory(void) {
  void* const memory = llvm_omp_target_alloc_host(1, 0);
  time_steps(1);
  llvm_omp_target_free_host(memory, 0);
}

int main(int argc, char** argv) {
  EXPECT(argc == 2);
#pragma omp target data map(tofrom : cell)
  {
    if (strcmp(argv[1], "each") == 0) time_each();
    if (strcmp(argv[1], "resumes") == 0) {
      time_steps(1);
      count(kSteps);
    }
    if (strcmp(argv[1], "pairs") == 0) time_steps(2);
    if (strcmp(argv[1], "other_thread") == 0) time_on_other_thread();
    if (strcmp(argv[1], "pinned") == 0) time_with_pinned_memory();
  }
  EXPECT(cell == regions);
}
