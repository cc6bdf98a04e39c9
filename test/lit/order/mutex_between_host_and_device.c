// Host tasks and regions of one mutexinoutset never overlap, in any mix.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int count = 0;
#pragma omp parallel num_threads(3)
#pragma omp single
  for (int k = 0; k < 90; ++k) {
    if (k % 3 == 0) {
#pragma omp target nowait depend(mutexinoutset : count) map(tofrom : count)
      {
        pause_us(300);
        ++count;
      }
    } else {
#pragma omp task depend(mutexinoutset : count) shared(count)
      {
        const int seen = count;
        pause_us(100);
        count = seen + 1;
      }
    }
    if (k % 9 == 8) pause_us(3000);  // Lets some regions find no host task in their way.
  }
  EXPECT(count == 90);
}
