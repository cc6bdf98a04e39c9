// A library's constructor offloads while its thread holds the loader's lock.
//
// UNSUPPORTED: simulated, agent
// BUILD: %cc %s -DAS_LIBRARY -shared -fPIC -o %t.so
// BUILD: %cc %s -o %t
// RUN: %run %t %t.so | FileCheck %s
// CHECK: constructed: 3
#include <dlfcn.h>

#include "test.h"

#ifdef AS_LIBRARY
__attribute__((constructor)) static void construct(void) {
  int x = 0;
#pragma omp target map(tofrom : x)
  {
#pragma omp task shared(x)
    ++x;
#pragma omp taskwait
  }
  for (int k = 0; k < 2; ++k) {
#pragma omp target nowait device(k % omp_get_num_devices()) depend(inout : x) map(tofrom : x)
    {
      pause_us(2000);
      ++x;
    }
  }
#pragma omp taskwait
  printf("constructed: %d\n", x);
}
#else
int main(int argc, char** argv) { EXPECT(dlopen(argv[1], RTLD_NOW)); }
#endif
