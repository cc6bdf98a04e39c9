// Unordered regions map the same array and each writes its own element. Mapping is atomic, so
// every legal execution keeps all the writes; a private copy per region would lose some.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  for (int round = 0; round < 5; ++round) {
    int a[8] = {0};
    for (int k = 0; k < 8; ++k) {
#pragma omp target nowait map(tofrom : a)
      {
        pause_us(2000);
        a[k] = k + 1;
      }
    }
#pragma omp taskwait
    for (int k = 0; k < 8; ++k) EXPECT(a[k] == k + 1);
  }
}
