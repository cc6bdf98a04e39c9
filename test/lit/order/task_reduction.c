// A task reduction is combined only after the regions that take part in it.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  for (int round = 0; round < 3; ++round) {
    int x = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : x)
    {
#pragma omp target nowait in_reduction(+ : x)
      {
        pause_us(20000);
        x += 10;
      }
#pragma omp task in_reduction(+ : x)
      x += 1;
    }
    EXPECT(x == 11);
  }
}
