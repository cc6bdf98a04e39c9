// When no further thread can be started, queues, the branches of graphs and workers make do with
// those that there are, and large copies with none.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t -rdynamic
// RUN: env SLUICE_STATS=1 SLUICE_COPY_THREADS=2 SLUICE_REPLAY_HOLD_US=100000 %run %t 2>&1 | FileCheck %s
// CHECK: regions replayed: {{[1-9]}}
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#include "own_threads.h"

static int refuses, refused;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) {
  if (__atomic_load_n(&refuses, __ATOMIC_RELAXED)) {
    __atomic_fetch_add(&refused, 1, __ATOMIC_RELAXED);
    return EAGAIN;
  }
  return ((__typeof__(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, body,
                                                                           argument);
}

enum { kSteps = 200, kWidth = 24 };
static int cells[kWidth];

static void add_one(int i, int on_device) {
#pragma omp target nowait depend(inout : cells[i]) map(tofrom : cells[i : 1]) if (on_device)
  {
    pause_us(100);
    ++cells[i];
  }
}

static void run_steps(int width) {
#pragma omp target data map(tofrom : cells)
  {
    for (int step = 0; step < kSteps; ++step) {
      for (int i = 0; i < width; ++i) add_one(i, 1);
    }
#pragma omp taskwait
  }
}

int main(void) {
  // One thread of each kind, or little more.
  run_steps(1);
  for (int k = 0; k < 3; ++k) add_one(0, 0);
#pragma omp taskwait
  __atomic_store_n(&refuses, 1, __ATOMIC_RELAXED);

  static char large[4 << 20];
#pragma omp target nowait map(tofrom : large)
  large[sizeof large - 1] = 1;
#pragma omp taskwait
  EXPECT(large[sizeof large - 1] == 1);

  run_steps(4);
  for (int on_device = 1; on_device >= 0; --on_device) {
    for (int i = 0; i < kWidth; ++i) add_one(i, on_device);
#pragma omp taskwait
  }
  EXPECT(refused > 0 && cells[0] == 2 * kSteps + 5);
  for (int i = 1; i < kWidth; ++i) EXPECT(cells[i] == (i < 4 ? kSteps : 0) + 2);
}
