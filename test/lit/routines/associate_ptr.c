// Associated memory is present until it is disassociated, whatever the map clauses say.
//
// BUILD: %cc %s -fopenmp-extensions -o %t
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not=sluice:
#include "test.h"

int main(void) {
  int v[4] = {1, 2, 3, 4}, back[6] = {0};
  int* d = omp_target_alloc(sizeof back, 0);
  EXPECT(omp_target_memset(d, 0, sizeof back, 0) == d);
  EXPECT(omp_target_associate_ptr(v, d, sizeof v, sizeof(int), 0) == 0);
  EXPECT(omp_target_associate_ptr(v, d, sizeof v, sizeof(int), 0) == 0);
  // CHECK: sluice: warning: omp_target_associate_ptr failed: {{.*}} overlap {{.*}} mapped by omp_target_associate_ptr
  // CHECK-SAME: on device 0
  EXPECT(omp_target_associate_ptr(v, d, sizeof v, 0, 0) != 0);
  EXPECT(omp_get_mapped_ptr(&v[1], 0) == d + 2);

#pragma omp target map(tofrom : v)
  v[0] += 10;
  EXPECT(v[0] == 1);
#pragma omp target exit data map(delete : v)
#pragma omp target map(always, tofrom : v[1 : 1])
  v[1] += 20;
  EXPECT(v[1] == 22);

#pragma omp target data map(ompx_hold, alloc : v)
  // CHECK: sluice: warning: omp_target_disassociate_ptr failed: {{.*}} is held by an ompx_hold clause
  EXPECT(omp_target_disassociate_ptr(v, 0) != 0);
  EXPECT(omp_target_disassociate_ptr(v, 0) == 0 && !omp_target_is_present(v, 0));

  // The memory is still the program's.
  EXPECT(omp_target_memcpy(back, d, sizeof back, 0, 0, omp_get_initial_device(), 0) == 0);
  EXPECT(back[0] == 0 && back[1] == 10 && back[2] == 22 && back[3] == 0);
  omp_target_free(d, 0);
}
