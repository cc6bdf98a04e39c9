// exit finishes the regions that are enqueued or held, whichever thread calls it, and keeps its
// status.
//
// RUN: sh -c '%run %t main; echo status $?' | FileCheck %s
// RUN: sh -c '%run %t thread; echo status $?' | FileCheck %s
// RUN: sh -c '%run %t team; echo status $?' | FileCheck %s
// CHECK: x is 3
// CHECK: status 7
#include <pthread.h>
#include <string.h>

#include "test.h"

static int x;

__attribute__((destructor)) static void report(void) { printf("x is %d\n", x); }

static void add_three(void) {
  for (int k = 0; k < 3; ++k) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
    {
      pause_us(10000);
      ++x;
    }
  }
}

static void* leave(void* unused) { exit(7); }

int main(int argc, char** argv) {
  if (strcmp(argv[1], "team") == 0) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) add_three(), exit(7);
  }
  add_three();
  if (strcmp(argv[1], "thread") == 0) {
    pthread_t thread;
    pthread_create(&thread, NULL, leave, NULL);
    pthread_join(thread, NULL);
  }
  exit(7);
}
