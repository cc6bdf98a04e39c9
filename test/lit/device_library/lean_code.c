// Of the library, a plain loop keeps no call, no barrier and no variable on the stack, even beside
// a kernel with a nested region.
//
// REQUIRES: O3
// BUILD: rm -rf %t && mkdir %t && cd %t && %cc -c %s -save-temps=obj -Wno-error && cp *nvptx*.s ptx
// RUN: FileCheck %s < %t/ptx
// CHECK-LABEL: .entry {{.*}}triad
// CHECK-NOT: {{call|bar[.]|barrier[.]|[.]local}}
// CHECK: st.global
// CHECK-NOT: {{call|bar[.]|barrier[.]|[.]local}}
// CHECK-LABEL: .entry {{.*}}nested
#include <omp.h>

void triad(double* a, const double* b, const double* c, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i) a[i] = b[i] + (3 * c[i]);
}

void nested(int* levels) {
#pragma omp target parallel
#pragma omp parallel
  levels[omp_get_ancestor_thread_num(1)] = omp_get_level();
}
