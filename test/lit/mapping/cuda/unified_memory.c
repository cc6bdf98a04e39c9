// Under unified_shared_memory, every GPU runs a region that keeps to memory that it can reach.
// A region with ordinary host memory either runs or is refused by name.
//
// REQUIRES: cuda
// BUILD: %cc %s -gline-tables-only -o %t %link_sluice
// RUN: %run %t managed
// RUN: sh -c '%run %t ordinary 2>&1; true' | FileCheck %s
// RUN: env SLUICE_UNIFIED_MEMORY=trust %run %t untouched 2>&1 | grep -c . | grep -x 1
// CHECK: {{accessible, and it ran|error: .* cannot reach the ordinary host memory of 'v\[0:2\]'}}
#include "test.h"

#pragma omp requires unified_shared_memory

int global = 5;
#pragma omp declare target enter(global)

int main(int argc, char** argv) {
  const size_t bytes = 2 * sizeof(int);
  int* v = argv[1][0] == 'm' ? llvm_omp_target_alloc_shared(bytes, 0) : malloc(bytes);
  EXPECT(llvm_omp_target_lock_mem(&global, sizeof global, 0));
  const int touch = argv[1][0] != 'u';
  int copied = 30;
  v[0] = 1;
  v[1] = 36;
#pragma omp target map(to : v[0 : 2]) map(close, tofrom : copied)
  {
    if (touch) v[1] += v[0];
    copied += global++;
  }
  EXPECT(v[1] == 36 + touch && global == 6 && copied == 35);
  printf("%s, and it ran\n", omp_target_is_accessible(v, bytes, 0) ? "accessible" : "out of reach");
}
