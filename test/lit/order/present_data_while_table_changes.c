// Regions that only use present data do not go through the table. Its changes still wait for their
// kernels, and they still see its changes, while other threads do the same.
//
// RUN: %run %t
#include "test.h"

enum { kThreads = 3, kRounds = 40, kRegions = 4 };

int main(void) {
  static int counts[kThreads];
#pragma omp target data map(tofrom : counts)
#pragma omp parallel num_threads(kThreads)
  {
    const int id = omp_get_thread_num();
    for (int round = 0; round < kRounds; ++round) {
      int cells[kRegions], *p = cells;
      for (int k = 0; k < kRegions; ++k) cells[k] = round;
#pragma omp target enter data map(to : cells)
      for (int k = 0; k < kRegions; ++k) {
#pragma omp target nowait
        {
          pause_us(k == round % kRegions ? 1000 : 0);
          p[k] += k;
        }
      }
#pragma omp target map(tofrom : counts)
      ++counts[id];
      // Sluice has enqueued those regions by now, so the last release has to follow them.
#pragma omp target exit data map(from : cells)
      for (int k = 0; k < kRegions; ++k) EXPECT(cells[k] == round + k);
#pragma omp taskwait
    }
  }
  for (int id = 0; id < kThreads; ++id) EXPECT(counts[id] == kRounds);
}
