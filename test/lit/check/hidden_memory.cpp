// The check leaves the program's results as they are. It reruns no region that may write memory
// which it could not put back, and it bears an allocator of the program's own.
//
// REQUIRES: host, overlap
// UNSUPPORTED: sanitizer
// BUILD: %cxx %s -o %t.heap
// BUILD: %cxx %s -DUNIFIED -o %t.unified
// RUN: timeout -k 5 60 %{sluice} check %t.heap 2>&1 | FileCheck %s
// RUN: timeout -k 5 60 %{sluice} check %t.unified 2>&1 | FileCheck %s
// CHECK: sluice check: no certain race and 1 possible race
// CHECK: Doubt: The region was not run again
#include <cstdlib>

#include "test.h"

#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

void* operator new(std::size_t bytes) { return std::malloc(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

int main() {
  struct {
    int* count = nullptr;
    int parts[2] = {};
  } state;
  int count = 0;
#pragma omp target data map(tofrom : state)
  {
#ifdef UNIFIED
    state.count = &count;
#else
#pragma omp target
    state.count = static_cast<int*>(std::calloc(1, sizeof(int)));
#endif
    for (int k = 0; k < 2; ++k) {
#pragma omp target nowait
      {
        state.parts[k] = 1;
        if (k == 1) ++*state.count;
      }
    }
#pragma omp taskwait
#pragma omp target map(from : count)
    count = *state.count;
  }
  EXPECT(count == 1);
}
