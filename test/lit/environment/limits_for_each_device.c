// A suffix gives a device its own limits on teams and threads. A clause goes before them.
//
// UNSUPPORTED: simulated, agent
// RUN: env OMP_NUM_TEAMS_DEV=2 OMP_TEAMS_THREAD_LIMIT_ALL=1 %run %t | FileCheck %s
// DEFINE: %{limits} = env OMP_NUM_TEAMS_DEV=2 OMP_NUM_TEAMS_DEV_1=1 OMP_TEAMS_THREAD_LIMIT_DEV=1
// RUN: %{limits} %several %run %t | FileCheck %s
// CHECK: {{^}}2 teams of 1
// RUN: %{limits} OMP_DEFAULT_DEVICE=1 %several %run %t | FileCheck %s --check-prefix=OWN
// OWN: 1 teams of 1
// OWN: with the clause, 2 teams of 1
// RUN: env OMP_NUM_TEAMS_DEV_0=two %run %t 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: sluice: warning: OMP_NUM_TEAMS_DEV_0=two is not valid: {{.*}}; it is ignored
#include "test.h"

int main(void) {
  int teams = 0, threads = 0;
#pragma omp target teams distribute parallel for map(tofrom : teams, threads)
  for (int i = 0; i < 1000; ++i) {
    if (i == 0) teams = omp_get_num_teams(), threads = omp_get_num_threads();
  }
  printf("%d teams of %d\n", teams, threads);

#pragma omp target teams distribute parallel for num_teams(2) map(tofrom : teams, threads)
  for (int i = 0; i < 1000; ++i) {
    if (i == 0) teams = omp_get_num_teams(), threads = omp_get_num_threads();
  }
  printf("with the clause, %d teams of %d\n", teams, threads);
}
