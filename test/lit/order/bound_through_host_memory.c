// A region that can write host memory directly holds its successors back, since their entries may
// read that memory: here, a loop bound, and a value to copy in.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int* n = llvm_omp_target_alloc_host(sizeof *n, omp_get_default_device());
  for (int round = 1; round <= 4; ++round) {
    static int cells[4096];
#pragma omp target nowait depend(out : n[0]) is_device_ptr(n)
    {
      pause_us(3000);
      *n = 1000 * round;
    }
#pragma omp target teams distribute parallel for nowait depend(in : n[0]) is_device_ptr(n) \
    map(tofrom : cells)
    for (int i = 0; i < *n; ++i) cells[i] = round;
    int copied = 0;
#pragma omp target nowait depend(in : n[0]) map(to : n[0 : 1]) map(from : copied)
    copied = *n;
#pragma omp taskwait
    EXPECT(copied == 1000 * round);
    EXPECT(cells[1000 * round - 1] == round && cells[1000 * round] == 0);
  }
}
