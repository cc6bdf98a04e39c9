// Concurrent launches of one kernel each get their own scratch space for a reduction.
//
// RUN: %run %t
#include "test.h"

enum { kRegions = 24, kLength = 200000 };

static void start(long& total, double& largest, int factor) {
#pragma omp target teams distribute parallel for nowait reduction(+ : total) \
    reduction(max : largest)
  for (long i = 0; i < kLength; ++i) {
    total += i * factor;
    largest = __builtin_fmax(largest, (double)(i % 1000 + factor));
  }
}

int main() {
  long sum = 7;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < kLength; ++i) sum += i;
  EXPECT(sum == 7 + (long)kLength * (kLength - 1) / 2);

  long totals[kRegions] = {0};
  double largest[kRegions] = {0};
  for (int k = 0; k < kRegions; ++k) start(totals[k], largest[k], k);
#pragma omp taskwait
  for (int k = 0; k < kRegions; ++k) {
    EXPECT(totals[k] == (long)kLength * (kLength - 1) / 2 * k);
    EXPECT(largest[k] == 999 + k);
  }
}
