// Objects on the device are constructed before the first region, in order of priority.
//
// RUN: %run %t
#include "test.h"

#pragma omp begin declare target
volatile int digits = 0;

struct Appends {
  explicit Appends(int digit) noexcept { digits = digits * 10 + digit; }
};

Appends second __attribute__((init_priority(1000))) (2);
Appends third(3);
Appends first __attribute__((init_priority(200))) (1);
#pragma omp end declare target

int main() {
  digits = 0;
  int seen = 0;
#pragma omp target map(from : seen)
  seen = digits;
  EXPECT(seen == 123);
}
