// Regions in the program, a static archive, a shared library and the other compiler's library form
// one chain on one mapping, however the program gets Sluice.
//
// UNSUPPORTED: sanitizer
// BUILD: %cc -c -Qunused-arguments -DNAME=archive %S/Inputs/module.c -o %t.o && rm -f %t.a && ar rcs %t.a %t.o
// BUILD: %cc -shared -fPIC -DNAME=shared %S/Inputs/module.c -o %t.shared.so -Wl,-soname,%basename_t.tmp.shared.so
// BUILD: %other_cc -shared -fPIC -DNAME=other %S/Inputs/module.c -o %t.other.so -Wl,-soname,%basename_t.tmp.other.so
// BUILD: %cc %s %t.a %t.shared.so %t.other.so '-Wl,-rpath,$ORIGIN' -o %t
// BUILD: %cc %s %link_sluice %t.a %t.shared.so %t.other.so '-Wl,-rpath,$ORIGIN' -o %t.linked
// RUN: env SLUICE_STATS=1 %run %t 2>&1 | grep 'path: fast'
// RUN: env SLUICE_STATS=1 %by_library_path %t.linked 2>&1 | grep 'path: fast'
// RUN: env SLUICE_STATS=1 %by_library_path %t 2>&1 | grep 'path: slow'
#include "test.h"

void start_archive(long* x);
void start_shared(long* x);
void start_other(long* x);

int main(void) {
  long x = 0;
#pragma omp target enter data map(to : x)
  for (int round = 0; round < 2; ++round) {
    start_archive(&x);
    start_other(&x);
    start_other(&x);
    start_shared(&x);
#pragma omp target nowait depend(inout : x) map(alloc : x)
    x *= 10;
  }
#pragma omp target exit data map(from : x) depend(in : x)
  EXPECT(x == 1121023420);
}
