// The loop bound of a region is copied back by its predecessor. The compiler reads that bound on
// the host, inside the task, and the data passes through host memory between the two regions.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  for (int round = 1; round <= 5; ++round) {
    int n = 0, a[4096] = {0};
#pragma omp target nowait depend(out : n) map(from : n)
    {
      pause_us(3000);
      n = 800 * round;
    }
#pragma omp target teams distribute parallel for nowait depend(in : n) map(to : n) map(tofrom : a)
    for (int i = 0; i < n; ++i) a[i] = 1;
#pragma omp taskwait
    int sum = 0;
    for (int i = 0; i < 4096; ++i) sum += a[i];
    EXPECT(sum == 800 * round);
  }
}
