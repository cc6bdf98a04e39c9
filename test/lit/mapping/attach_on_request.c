// Clang 22 attaches a pointer only if it or its target is newly mapped, unless told otherwise.
//
// REQUIRES: from-clang-22
// RUN: %run %t | grep -x unchanged
// RUN: env LIBOMPTARGET_TREAT_ATTACH_AUTO_AS_ALWAYS=1 %run %t | grep -x attached
#include "test.h"

static int v[4];
static int* p;

int main(void) {
#pragma omp target enter data map(to : v, p)
  p = v;
#pragma omp target enter data map(to : p[0 : 4])
  int* on_device = v;
  EXPECT(omp_target_memcpy((void*)&on_device, omp_get_mapped_ptr((void*)&p, 0), sizeof p, 0, 0,
                           omp_get_initial_device(), 0) == 0);
  EXPECT(on_device == NULL || on_device == omp_get_mapped_ptr(v, 0));
  puts(on_device ? "attached" : "unchanged");
}
