// Under unified_shared_memory kernels use host memory where it is, unless it is mapped with close.
//
// REQUIRES: host
// RUN: %run %t
#include "test.h"

#pragma omp requires unified_shared_memory

int entered = 1, linked = 10;
#pragma omp declare target enter(entered) link(linked)

struct Vector {
  int length;
  int* data;
};

int main(void) {
  int x = 0;
  int* address = NULL;
#pragma omp target data map(to : x)
  {
    EXPECT(!omp_target_is_present(&x, 0));
    x = 1;
#pragma omp target map(present, to : x) map(to : address)
    address = &x, ++x;
  }
  EXPECT(address == &x && x == 2);

  entered = 2;
#pragma omp target
  linked += entered++;
  EXPECT(entered == 3 && linked == 12);

  struct Vector v = {1, &x};
#pragma omp target map(v, v.data[0 : 1])
  ++v.data[0];
#pragma omp target map(close, tofrom : v.length)
  ++v.length;
  EXPECT(v.data == &x && x == 3 && v.length == 2);
  int behind_a_member = 0;
  v.data = &behind_a_member;
#pragma omp target map(close, tofrom : v.data[0 : 1])
  v.data[0] = 7;
  EXPECT(behind_a_member == 7);

#pragma omp target data map(close, to : x)
  {
#pragma omp target map(tofrom : x, address)
    address = &x, ++x;
    EXPECT(address == omp_get_mapped_ptr(&x, 0) && address != &x && x == 3);
#pragma omp target update from(x)
    EXPECT(x == 4);
  }

  // Any kernel may write what the next construct copies from the host.
  int sum = 0;
  for (int round = 1; round <= 3; ++round) {
#pragma omp target nowait depend(out : entered) firstprivate(round)
    {
      pause_us(2000);
      entered = round;
    }
#pragma omp target nowait depend(in : entered) map(close, to : entered) map(close, tofrom : sum)
    sum += entered;
#pragma omp taskwait
  }
  EXPECT(sum == 6);
}
