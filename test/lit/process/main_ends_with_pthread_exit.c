// After main has called pthread_exit, other threads can offload. The process ends, with its exit
// handlers, when the last of the program's threads has, and no sooner.
//
// UNSUPPORTED: sanitizer
// RUN: %run %t late | FileCheck %s
// RUN: %run %t early | FileCheck %s
// RUN: %run %t alone | FileCheck %s
// RUN: env SLUICE_TRACE=%t.json %run %t early | FileCheck %s
// RUN: grep sluice_end %t.json
//
// libomp 19 crashes if it starts its hidden helpers after the main thread has ended.
// RUN: env LIBOMP_USE_HIDDEN_HELPER_TASK=0 %by_library_path %t early | FileCheck %s
// CHECK: finished at exit: 1
#include <pthread.h>
#include <string.h>

#include "own_threads.h"

static pthread_t main_thread;
static int finished;

static void report(void) { printf("finished at exit: %d\n", finished); }

static void offload(void) {
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
#pragma omp target parallel for num_threads(3) reduction(+ : sum)
    for (int i = 0; i < 10; ++i) sum += i;
    // libomp starts threads for this that never run anything.
#pragma omp target teams distribute reduction(+ : sum)
    for (int i = 0; i < 10; ++i) sum += i;
  }
  EXPECT(sum == 180);
  start_runtime_threads();
}

static void start(void* (*body)(void*)) {
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, body, NULL) && !pthread_detach(thread));
}

// Each thread starts the next and ends, so that none is there for long.
static void* relay(void* unused) {
  static int left = 500;
  if (left-- > 0) {
    pause_us(50);
    start(relay);
    return unused;
  }
  pause_us(100000);
  finished = 1;
  return unused;
}

static void* outlive_main(void* unused) {
  EXPECT(!pthread_join(main_thread, NULL));
  pause_us(50000);
  offload();
  // This thread takes the name and the signal mask of the worker that starts it.
  int order = 0;
#pragma omp target nowait depend(out : order) map(order)
  pause_us(20000);
#pragma omp target nowait depend(in : order) if (0)
  start(relay);
#pragma omp taskwait
  return unused;
}

int main(int argc, char** argv) {
  EXPECT(argc == 2 && !atexit(report));
  main_thread = pthread_self();
  if (strcmp(argv[1], "late") != 0) offload();
  if (strcmp(argv[1], "alone") != 0) {
    start(outlive_main);
  } else {
#pragma omp target nowait map(from : finished)
    {
      pause_us(50000);
      finished = 1;
    }
  }
  pthread_exit(NULL);
}
