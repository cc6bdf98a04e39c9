// A library's graphs go with it, also if it is closed while launches are held. Its next load may
// get the same addresses, and still needs a graph of its own.
//
// UNSUPPORTED: thread
// BUILD: %cc %s -DAS_LIBRARY -shared -fPIC -o %t.so
// BUILD: %cc %s -o %t
// RUN: env SLUICE_STATS=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t %t.so 3 2>&1 | FileCheck %s
// CHECK: sluice: replays: 12
// CHECK: sluice: graphs made: 3
//
// The graphs of so many loads would fill the cache if they stayed.
// RUN: %if host %{ env SLUICE_STATS=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t %t.so 70 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MANY %}
// MANY: sluice: graphs made: 70
#include <dlfcn.h>

#include "test.h"

#ifdef AS_LIBRARY
void count_up(int* count, int regions) {
  for (int k = 0; k < regions; ++k) {
#pragma omp target nowait depend(inout : *count)
    ++*count;
  }
}
#else
int main(int argc, char** argv) {
  const long rounds = strtol(argv[2], NULL, 10);
  int count = 0;
#pragma omp target data map(tofrom : count)
  for (int round = 0; round < rounds; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    EXPECT(library);
    void (*count_up)(int*, int) = (void (*)(int*, int))dlsym(library, "count_up");
#pragma omp taskwait
    count_up(&count, 1);
#pragma omp taskwait
    count_up(&count, 90);
    EXPECT(dlclose(library) == 0);
  }
  EXPECT(count == rounds * 91);
}
#endif
