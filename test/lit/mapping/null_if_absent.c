// `fb_nullify` turns a pointer to data that is not mapped into a null pointer.
//
// REQUIRES: from-clang-23
// BUILD: %cc -fopenmp-version=61 %s -o %t
// RUN: %run %t
#include "test.h"

int main(void) {
  int present = 0, absent = 0;
  int *to_present = &present, *to_absent = &absent;
#pragma omp target data map(to : present)
  {
    const void* const on_device = omp_get_mapped_ptr(&present, 0);
#if __clang_major__ >= 23
#pragma omp target data use_device_ptr(fb_nullify : to_present, to_absent)
#endif
    EXPECT(to_present == on_device && to_absent == NULL);
  }
}
