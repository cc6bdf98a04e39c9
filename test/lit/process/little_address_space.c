// Under a limit on its address space, a program shares fewer threads and keeps room of its own.
// SLUICE_MAX_QUEUES would overrule the number of queues that Sluice chooses for that.
//
// REQUIRES: host, overlap
// UNSUPPORTED: sanitizer
// RUN: sh -c 'ulimit -v 120000 && exec %run %t 10'
// RUN: sh -c 'ulimit -v 250000 && exec %run %t 90'
// RUN: sh -c 'ulimit -v 400000 && exec %run %t 180'
// RUN: sh -c 'ulimit -v 1000000 && exec %run %t 500'
// RUN: sh -c 'ulimit -v 400000 && ulimit -s unlimited && exec %run %t 180'
// RUN: sh -c 'ulimit -v 1000000 && OMP_STACKSIZE=64M exec %run %t 250'
// RUN: sh -c 'ulimit -d 250000 && exec %run %t 90'
#include "own_threads.h"

int main(int argc, char** argv) {
  EXPECT(argc == 2);
  enum { kRegions = 100 };
  static int done[kRegions];
  for (int i = 0; i < kRegions; ++i) {
#pragma omp target nowait map(tofrom : done[i : 1]) device(i % omp_get_num_devices())
    {
      pause_us(1000);
      ++done[i];
    }
  }
#pragma omp taskwait
  for (int i = 0; i < kRegions; ++i) {
#pragma omp target nowait map(tofrom : done[i : 1]) if (0)
    {
      pause_us(1000);
      ++done[i];
    }
  }
#pragma omp taskwait
  for (int i = 0; i < kRegions; ++i) EXPECT(done[i] == 2);
  start_runtime_threads();
  void* volatile room = malloc(strtoul(argv[1], NULL, 10) << 20);
  EXPECT(room != NULL);
  free(room);
}
