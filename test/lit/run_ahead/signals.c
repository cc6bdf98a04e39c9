// A signal handler may read a clock, wherever it has interrupted the thread.
//
// UNSUPPORTED: sanitizer
// RUN: %ahead %run %t 2>&1 | FileCheck %s
// RUN: %ahead SLUICE_REPLAY=0 %run %t 2>&1 | FileCheck %s
// CHECK: sluice: constructs run ahead: {{[1-9][0-9][0-9]}}
#include <signal.h>
#include <sys/time.h>
#include <time.h>

#include "test.h"

static volatile sig_atomic_t readings;

static void read_clock(int signal) {
  struct timespec now;
  readings += clock_gettime(CLOCK_MONOTONIC, &now) == 0;
}

static void set_timer(long microseconds) {
  const struct itimerval timer = {{0, microseconds}, {0, microseconds}};
  EXPECT(setitimer(ITIMER_REAL, &timer, NULL) == 0);
}

int main(void) {
  const struct sigaction action = {.sa_handler = read_clock, .sa_flags = SA_RESTART};
  EXPECT(sigaction(SIGALRM, &action, NULL) == 0);
  int count = 0, regions = 0;
#pragma omp target data map(tofrom : count)
  {
    set_timer(200);
    for (; regions < 500 || readings < 1000; ++regions) {
#pragma omp target map(count)
      ++count;
      // A wait needs the allocator's lock, which this may be holding when the signal comes.
      void* volatile memory = malloc(100000);
      free(memory);
      if (regions % 100 == 0) omp_get_wtime();
    }
    set_timer(0);
  }
  EXPECT(count == regions);
}
