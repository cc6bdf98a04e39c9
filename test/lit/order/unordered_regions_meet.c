// Regions without a dependence between them run at the same time, on any device: even if they
// name the same address but have different parents, or follow one and the same predecessor.
//
// REQUIRES: overlap
// RUN: %run %t
#include "test.h"

enum { kRegions = 4 };
static int counts[2];  // Arrived, and met all the others.
static int token, own[kRegions];

static void meet(int expected, const int* in, const int* out) {
#pragma omp target nowait depend(in : in[0]) depend(out : out[0]) map(alloc : counts)
  {
    __atomic_add_fetch(&counts[0], 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&counts[1], await_flag(&counts[0], expected), __ATOMIC_RELAXED);
  }
}

static void expect_meetings(int expected) {
#pragma omp target update from(counts)
  EXPECT(counts[1] == expected);
  counts[0] = counts[1] = 0;
#pragma omp target update to(counts)
}

int main(void) {
#pragma omp target data map(to : counts)
  {
#pragma omp taskgroup
    {
#pragma omp target nowait depend(out : token)
      pause_us(20000);
      for (int k = 0; k < kRegions; ++k) meet(kRegions, &token, &own[k]);
    }
    expect_meetings(kRegions);

#pragma omp parallel num_threads(2)
#pragma omp single
    for (int k = 0; k < kRegions; ++k) {
#pragma omp task
      meet(kRegions, &token, &token);
    }
    expect_meetings(kRegions);

#pragma omp parallel num_threads(kRegions)
    meet(omp_get_num_threads(), &token, &token);
    expect_meetings(kRegions);
  }
}
