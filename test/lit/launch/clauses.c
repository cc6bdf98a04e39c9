// num_teams, thread_limit and device decide where and how widely a region runs.
//
// RUN: %run %t
#include "test.h"

int main(void) {
  for (int device = 0; device < omp_get_num_devices(); ++device) {
    int number = -1, on_host = 1;
#pragma omp target device(device) map(from : number, on_host)
    {
      number = omp_get_device_num();
      on_host = omp_is_initial_device();
    }
    EXPECT(number == device && !on_host);
  }
  EXPECT(omp_get_device_num() == omp_get_initial_device());

  int teams = 0, threads = 0;
#pragma omp target teams num_teams(2) thread_limit(32) map(tofrom : teams, threads)
#pragma omp parallel
  if (omp_get_team_num() == 1 && omp_get_thread_num() == 0) {
    teams = omp_get_num_teams();
    threads = omp_get_num_threads();
  }
  EXPECT(teams == 2 && threads >= 1 && threads <= 32);

  // A deferred region's limit is its own, though its entry runs on the thread that met it.
  for (int round = 0; round < 3; ++round) {
#pragma omp target nowait thread_limit(1) map(from : teams)
    teams = omp_get_num_teams();
#pragma omp parallel num_threads(3)
#pragma omp masked
    threads = omp_get_num_threads();
#pragma omp taskwait
    EXPECT(teams == 1 && threads == 3);
  }
}
