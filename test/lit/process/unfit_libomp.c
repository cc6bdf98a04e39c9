// A second copy of libomp, or one that is not like those of LLVM 18 to 23, gets one warning.
//
// REQUIRES: host
// UNSUPPORTED: sanitizer
// BUILD: %cc %s -o %t
// BUILD: cp %{libomp_file} %t.copy.so && mkdir -p %t.old %t.new
// BUILD: sed s/__kmpc_set_thread_limit/__kmpc_set_thread_limiu/ %t.copy.so > %t.old/%{libomp_name}
// BUILD: sed s/__kmpc_get_taskid/__kmpc_taskgraph2/ %t.copy.so > %t.new/%{libomp_name}
// RUN: %run %t 2>&1 | count 0
// RUN: env KMP_DUPLICATE_LIB_OK=1 %run %t %t.copy.so 2>&1 | FileCheck %s --implicit-check-not=sluice:
// CHECK: sluice: warning: the process has two copies of libomp, {{.*}}libomp.so{{.*}} and {{.*}}.copy.so.
// RUN: env LD_LIBRARY_PATH=%t.old %run %t 2>&1 | FileCheck %s --check-prefix=OLD --implicit-check-not=sluice:
// OLD: sluice: warning: {{.*}}.old/libomp.so{{.*}} is older than LLVM 18's libomp
// RUN: env LD_LIBRARY_PATH=%t.new %run %t 2>&1 | FileCheck %s --check-prefix=NEW --implicit-check-not=sluice:
// NEW: sluice: warning: {{.*}}.new/libomp.so{{.*}} has __kmpc_taskgraph2, unlike libomp 18 to 23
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
