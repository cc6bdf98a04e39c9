// Firstprivate copies take device memory too, and threads wait for each other's.
//
// REQUIRES: host
// RUN: env SLUICE_MEMORY_LIMIT_MIB=1 %run %t
#include "test.h"

int main(void) {
  static char large[300 << 10];
  int sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum)
  for (int k = 0; k < 40; ++k) {
#pragma omp target firstprivate(large) map(tofrom : sum)
    {
      pause_us(500);
      sum += ++large[k];
    }
  }
  EXPECT(sum == 40);
}
