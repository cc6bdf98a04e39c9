// A pointer to an indirect function leads to the device's version of it.
//
// RUN: %run %t
#include "test.h"

int amount = 100;
#pragma omp declare target enter(amount)

int add(int x) { return x + amount; }
int subtract(int x) { return x - amount; }
#pragma omp declare target enter(add, subtract) indirect

#ifdef __NVPTX__
void* __llvm_omp_indirect_call_lookup(void* host);
#endif

int main(void) {
  amount = 1;  // The device keeps its 100.
  int (*const functions[])(int) = {add, subtract};
  for (int k = 0; k < 2; ++k) {
    int (*function)(int) = functions[k];
    const unsigned long address = (unsigned long)function;
    int result = 0, looked_up = 1;
#pragma omp target map(tofrom : result, looked_up) firstprivate(address)
    {
      result = function(0);
#ifdef __NVPTX__
      looked_up = __llvm_omp_indirect_call_lookup((void*)address) == (void*)function;
#else
      looked_up = address != (unsigned long)function;
#endif
    }
    EXPECT(result == (k == 0 ? 100 : -100) && looked_up && function(0) == (k == 0 ? 1 : -1));
  }
}
