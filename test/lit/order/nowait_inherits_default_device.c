// A deferred construct without a device clause uses the default device in force
// when it was encountered, not the one in force when it finally runs.
//
// RUN: %run %t
#include "test.h"

enum { MAX = 8 };
static int slot[MAX][4], gate;

int main(void) {
  int devices = omp_get_num_devices() < MAX ? omp_get_num_devices() : MAX;
  EXPECT(devices > 0);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : gate)
    usleep(50000);
    for (int d = devices - 1; d >= 0; d--) {
      int* p = slot[d];
      omp_set_default_device(d);
#pragma omp target enter data map(to : p[0 : 4]) nowait depend(in : gate) depend(out : p[0])
#pragma omp target map(alloc : p[0 : 4]) nowait depend(inout : p[0])
      p[0] = 50 + d;
    }
  }
  for (int d = 0; d < devices; d++) {
    int* p = slot[d];
    for (int e = 0; e < devices; e++) EXPECT(!!omp_target_is_present(p, e) == (d == e));
#pragma omp target exit data map(from : p[0 : 4]) device(d)
    EXPECT(p[0] == 50 + d);
  }
  return 0;
}
