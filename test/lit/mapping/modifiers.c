// ompx_hold, close, use_device_addr, has_device_addr, and implicit maps of partly mapped arrays.
//
// BUILD: %cc %s -fopenmp-extensions -o %t
// RUN: %run %t
#include "test.h"

int main(void) {
  int v[8] = {0};
#pragma omp target data map(ompx_hold, tofrom : v)
  {
#pragma omp target enter data map(alloc : v)
#pragma omp target exit data map(delete : v)
#pragma omp target exit data map(from : v)
    EXPECT(omp_target_is_present(v, 0));
#pragma omp target
    v[0] = 1;
    EXPECT(v[0] == 0);
  }
  EXPECT(v[0] == 1 && !omp_target_is_present(v, 0));

#pragma omp target enter data map(to : v)
#pragma omp target map(ompx_hold, tofrom : v)
  v[0] = 2;
  EXPECT(v[0] == 1);
#pragma omp target exit data map(from : v)
#pragma omp target map(close, tofrom : v)
  v[1] = v[0] + 1;
  EXPECT(v[1] == 3);

  int held[4] = {0}, *inside = held + 1;
#pragma omp target map(ompx_hold, tofrom : held)
  inside[0] = 1, held[0] = 2;
  EXPECT(held[0] == 2 && held[1] == 1 && !omp_target_is_present(held, 0));

  int* const on_host = v;
#pragma omp target data map(tofrom : v)
  {
    int* const on_device = omp_get_mapped_ptr(v, 0);
#pragma omp target data use_device_addr(v)
    {
      EXPECT(&v[0] == on_device && on_device != on_host);
#pragma omp target has_device_addr(v)
      v[2] = 4;
    }
  }
  EXPECT(v[2] == 4);

  int* absent = v;
#pragma omp target data use_device_ptr(absent)
  EXPECT(absent == on_host);

#pragma omp target data map(tofrom : v[4 : 2])
#pragma omp target
  v[5] = 5;
  EXPECT(v[5] == 5);

  // For an update and on exit, an explicit item that is only partly mapped is absent.
#pragma omp target data map(to : v[4 : 2])
  {
    v[5] = 6;
#pragma omp target update from(v)
#pragma omp target exit data map(from : v)
    EXPECT(v[5] == 6 && omp_target_is_present(&v[5], 0));
  }
}
