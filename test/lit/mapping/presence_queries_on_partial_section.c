// With only the middle of an array mapped, omp_target_is_present and
// omp_get_mapped_ptr succeed for elements inside the section and fail for the
// elements before and after it.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  int dev = omp_get_default_device(), v[64] = {0};
#pragma omp target enter data map(to : v[40 : 8]) nowait
#pragma omp taskwait
  char* base = omp_get_mapped_ptr(&v[40], dev);
  EXPECT(base);
  for (int i = 0; i < 64; i++) {
    int inside = i >= 40 && i < 48;
    EXPECT(!!omp_target_is_present(&v[i], dev) == inside);
    EXPECT(omp_get_mapped_ptr(&v[i], dev) == (inside ? base + (i - 40) * sizeof(int) : NULL));
  }
#pragma omp target exit data map(delete : v[40 : 8])
  EXPECT(!omp_target_is_present(&v[40], dev));
  return 0;
}
