// Every size of dynamic shared memory that the device offers works: those around 48 KiB, above
// which a GPU has to be asked, and sizes that change between launches of one kernel.
//
// BUILD: %cc %s -fopenmp-extensions -o %t
// RUN: %run %t around
// RUN: %run %t flood
// RUN: %run %t threads
// RUN: env SLUICE_STATS=1 SLUICE_REPLAY_HOLD_US=600000000 %run %t loop %if !hsa %{ 2>&1 | FileCheck %s %}
// CHECK: sluice: regions replayed: {{[1-9]}}
// RUN: %if cuda || cuda-driver %{ not %run %t excess 2>&1 | FileCheck %s --check-prefix=EXCESS %}
// EXCESS: sluice: error: {{.*}}asks for 1048576 bytes of dynamic shared memory in each team, but
#include <string.h>

#include "test.h"

enum { kRegions = 1000, kKib = 1024 };
static int runs[kRegions];

// LLVM's device library hangs in this reduction on a GPU unless it has a whole warp.
#ifdef __NVPTX__
enum { kThreads = 32 };
#else
enum { kThreads = 2 };
#endif

// The reduction gives the kernel static shared memory too.
static void launch(int index, int bytes, const int* token) {
#pragma omp target teams num_teams(1) nowait depend(inout : token[0]) ompx_dyn_cgroup_mem(bytes)
  {
    int threads = 0;
#pragma omp parallel num_threads(kThreads) reduction(+ : threads)
    threads += 1;
    volatile char* const last = (char*)llvm_omp_target_dynamic_shared_alloc() + bytes - 1;
    *last = 1;
    runs[index] += threads > 0 ? *last : 0;
  }
}

// Every GPU has room for these.
static int changing_size(int index) { return (index % 2 ? 60 : 50) * kKib; }

int main(int argc, char** argv) {
  const char* const mode = argv[1];
#pragma omp target data map(runs)
  {
#pragma omp parallel for num_threads(4) schedule(static, 1) if (strcmp(mode, "threads") == 0)
    for (int i = 0; i < kRegions; ++i) {
      int bytes = changing_size(i);
      if (strcmp(mode, "around") == 0) bytes = 48 * kKib + 4 * (i - kRegions / 2);
      if (strcmp(mode, "excess") == 0) bytes = kKib * kKib;
      launch(i, bytes, &runs[strcmp(mode, "loop") == 0 ? 0 : i]);
    }
  }
  for (int i = 0; i < kRegions; ++i) EXPECT(runs[i] == 1);
}
