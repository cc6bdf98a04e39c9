// Device memory of a region that is still running is never handed to another region.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  enum { kRegions = 24, kLen = 512 };
  static int in[kRegions][kLen], sums[kRegions];
  for (int k = 0; k < kRegions; ++k) {
    int *row = in[k], *sum = &sums[k];
    for (int i = 0; i < kLen; ++i) row[i] = k;
#pragma omp target nowait map(to : row[0 : kLen]) map(from : sum[0 : 1])
    {
      pause_us(k % 2 ? 3000 : 100);
      int total = 0;
      for (int i = 0; i < kLen; ++i) total += row[i];
      *sum = total;
    }
  }
#pragma omp taskwait
  for (int k = 0; k < kRegions; ++k) EXPECT(sums[k] == k * kLen);
}
