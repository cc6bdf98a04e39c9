// Each join of nested teams, whose sizes change from round to round, waits for its own regions.
//
// RUN: %run %t
#include "test.h"

static void append(int* x, int digit) {
#pragma omp target nowait depend(inout : x[0]) map(tofrom : x[0 : 1])
  {
    const int seen = *x;
    pause_us(500);
    *x = seen * 10 + digit;
  }
}

int main(void) {
  omp_set_max_active_levels(2);
  for (int round = 0; round < 9; ++round) {
    const int outer = 1 + round % 3, inner = 1 + round / 3;
    int totals[3] = {0};
#pragma omp parallel num_threads(outer)
    {
      int* const total = &totals[omp_get_thread_num()];
      int own[3] = {0};
      append(total, 1);
#pragma omp parallel num_threads(inner)
      {
        const int me = omp_get_thread_num();
        append(&own[me], 2);
#pragma omp barrier
        EXPECT(own[(me + 1) % inner] == 2);
        append(&own[(me + 1) % inner], 3);
      }
      for (int k = 0; k < inner; ++k) EXPECT(own[k] == 23);
      append(total, 4);
    }
    for (int k = 0; k < outer; ++k) EXPECT(totals[k] == 14);
  }
}
