// A module with a kernel and a device variable. NAME tells the copies apart.
#include "test.h"

#define JOIN(a, b) a##b
#define NAMED(prefix, name) JOIN(prefix, name)

int NAMED(calls_of_, NAME) = 0;
#pragma omp declare target enter(NAMED(calls_of_, NAME))

// Appends a digit to *x: how often this module has run on the device. The caller waits.
void NAMED(start_, NAME)(long* x) {
#pragma omp target nowait depend(inout : x[0]) map(tofrom : x[0 : 1])
  {
    pause_us(1000);
    *x = omp_is_initial_device() ? -1 : *x * 10 + ++NAMED(calls_of_, NAME);
  }
}

long NAMED(run_, NAME)(long x) {
  NAMED(start_, NAME)(&x);
  NAMED(start_, NAME)(&x);
#pragma omp taskwait
  return x;
}
