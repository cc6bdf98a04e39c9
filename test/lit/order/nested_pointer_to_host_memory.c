// A region writes pinned or shared memory through a pointer that is stored in a struct, where
// Sluice cannot see it. Its successor still copies in the new value.
//
// RUN: %run %t
#include "test.h"

static void pass_through(int* memory) {
  struct {
    int* at;
  } holder = {memory};
  for (int round = 1; round <= 3; ++round) {
    int seen = 0;
#pragma omp target nowait map(to : holder) depend(out : holder)
    {
      pause_us(5000);
      *holder.at = round;
    }
#pragma omp target nowait map(to : memory[0 : 1]) map(from : seen) depend(in : holder)
    seen = *memory;
#pragma omp taskwait
    EXPECT(seen == round);
  }
}

int main(void) {
  pass_through(llvm_omp_target_alloc_host(sizeof(int), omp_get_default_device()));
  pass_through(llvm_omp_target_alloc_shared(sizeof(int), omp_get_default_device()));
}
