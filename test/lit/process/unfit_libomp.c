// A second copy of libomp, or one that is older than 19, gets one warning.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t
// BUILD: cp /usr/lib/llvm-19/lib/libomp.so.5 %t.copy.so
// BUILD: mkdir -p %t.old && sed s/__kmpc_dispatch_deinit/__kmpc_dispatch_hidden/ %t.copy.so > %t.old/libomp.so.5
// RUN: env KMP_DUPLICATE_LIB_OK=1 %run %t %t.copy.so 2>&1 | FileCheck %s --implicit-check-not=sluice:
// CHECK: sluice: warning: the process has two copies of libomp, {{.*}}libomp.so.5 and {{.*}}.copy.so.
// RUN: env LD_LIBRARY_PATH=%t.old %run %t 2>&1 | FileCheck %s --check-prefix=OLD --implicit-check-not=sluice:
// OLD: sluice: warning: {{.*}}.old/libomp.so.5 is older than LLVM 19's libomp
#include <dlfcn.h>

#include "test.h"

int main(int argc, char** argv) {
  int x = 0;
  EXPECT(argc == 1 || dlopen(argv[1], RTLD_NOW));
  for (int round = 0; round < 2; ++round) {
#pragma omp target nowait map(tofrom : x)
    ++x;
#pragma omp taskwait
  }
  EXPECT(x == 2);
}
