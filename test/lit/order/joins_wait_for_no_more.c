// A join does not wait for regions outside it. The outer region here ends only after all of them.
//
// REQUIRES: overlap
// RUN: %run %t
#include "test.h"

static int flag, in_time, x;

static void increment(void) {
#pragma omp target nowait depend(inout : x) map(tofrom : x)
  ++x;
}

int main(void) {
#pragma omp target data map(tofrom : flag, in_time)
  {
#pragma omp target nowait depend(out : flag) map(alloc : flag, in_time)
    in_time = await_flag(&flag, 1);

#pragma omp taskgroup
    increment();
    increment();
#pragma omp taskwait depend(in : x)
#pragma omp task if (0)
    {
      increment();
#pragma omp taskwait
    }
#pragma omp parallel num_threads(2)
#pragma omp single
    increment();
    EXPECT(x == 4);

    flag = 1;
#pragma omp target update to(flag)
#pragma omp taskwait
  }
  EXPECT(in_time);
}
