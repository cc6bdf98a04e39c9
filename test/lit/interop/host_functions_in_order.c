// Foreign work takes its place between regions, host tasks and joins, with every clause.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: %run %t
// RUN: env SLUICE_GATES=never SLUICE_ORDERING=strict %run %t
// RUN: env SLUICE_SCHEDULER=libomp %run %t
#include <sluice/sluice.h>

#include "test.h"

static long digits;

static void append_on_host(void* digit) {
  const long seen = digits;
  pause_us(2000);
  digits = seen * 10 + (long)digit;
}

static void foreign(omp_interop_t object, void* digit) {
  EXPECT(sluice_enqueue_host_function(object, append_on_host, digit) == SLUICE_SUCCESS);
}

static void region(int digit) {
#pragma omp target nowait depend(inout : digits) map(tofrom : digits)
  {
    pause_us(2000);
    digits = digits * 10 + digit;
  }
}

static void scenario(void) {
  omp_interop_t object = omp_interop_none;
  digits = 0;
  region(1);
#pragma omp interop init(targetsync : object) nowait depend(inout : digits)
  foreign(object, (void*)2);
#pragma omp interop use(object) nowait depend(inout : digits)
  region(3);
#pragma omp task depend(inout : digits)
  append_on_host((void*)4);
#pragma omp interop use(object) nowait depend(inout : digits)
  foreign(object, (void*)5);
#pragma omp interop use(object) nowait depend(inout : digits)
#pragma omp task depend(inout : digits)
  append_on_host((void*)6);
#pragma omp interop use(object) nowait depend(inout : digits)
  foreign(object, (void*)7);
#pragma omp interop use(object)
  EXPECT(digits == 1234567);

  foreign(object, (void*)8);
#pragma omp interop use(object) nowait
#pragma omp taskwait
  EXPECT(digits == 12345678);

  // Nothing holds this region back on the host, so its copy in has to wait on the stream.
  foreign(object, (void*)0);
#pragma omp interop use(object) nowait depend(inout : digits)
  region(1);
#pragma omp taskwait
  EXPECT(digits == 1234567801);

#pragma omp taskgroup
  {
    foreign(object, (void*)9);
#pragma omp interop destroy(object) nowait
    EXPECT(object == omp_interop_none);
  }
  EXPECT(digits == 12345678019);
}

int main(void) {
  for (int round = 0; round < 3; ++round) {
    scenario();
#pragma omp parallel num_threads(2)
#pragma omp single
    scenario();
  }
}
