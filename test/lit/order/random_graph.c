// A flood of small regions with random dependences, mixed with copies, interop constructs and host
// tasks, gives the result of running them in turn. On a GPU, submit threads make most launches.
//
// UNSUPPORTED: simulated && thread
// RUN: env SLUICE_STATS=1 SLUICE_SUBMIT_THREADS=4 %run %t 2>&1 | FileCheck %s --check-prefix=%{device}
// RUN: env SLUICE_STATS=1 SLUICE_SUBMIT_THREADS=0 %run %t 2>&1 | FileCheck %s --check-prefix=host
// cuda: sluice: launches left to submit threads: {{[1-9][0-9]+}}
// hsa: sluice: device waits: {{[1-9]}}
// host: sluice: launches left to submit threads: 0
#include "test.h"

enum { kCells = 24, kSteps = 6000 };

#pragma omp begin declare target
static unsigned mix(unsigned a, unsigned b, unsigned c) { return a * 31 + b * 17 + c + 1; }
#pragma omp end declare target

static void run_graph(unsigned seed) {
  unsigned cells[kCells] = {0}, expected[kCells] = {0};
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
#pragma omp target data map(tofrom : cells)
  {
    for (int step = 0; step < kSteps; ++step) {
      const int a = rand_r(&seed) % kCells, b = rand_r(&seed) % kCells, c = rand_r(&seed) % kCells;
      const int kind = rand_r(&seed) % 600;
      expected[c] = mix(expected[a], expected[b], expected[c]);
#pragma omp target nowait depend(in : cells[a], cells[b]) depend(inout : cells[c])
      {
        const unsigned value = mix(cells[a], cells[b], cells[c]);
        if (kind % 50 == 0) pause_us(100);
        cells[c] = value;
      }
      if (kind == 1) {
#pragma omp interop use(object) nowait depend(inout : cells[a], cells[c])
      } else if (kind == 2) {
        const unsigned wanted = expected[c];
#pragma omp target update nowait depend(inout : cells[c]) from(cells[c : 1])
#pragma omp task depend(inout : cells[c]) shared(cells)
        EXPECT(cells[c] == wanted);
      }
    }
#pragma omp taskwait
  }
#pragma omp interop destroy(object)
  for (int i = 0; i < kCells; ++i) EXPECT(cells[i] == expected[i]);
}

int main(void) {
  run_graph(1);
#pragma omp parallel num_threads(3)
  run_graph(2 + omp_get_thread_num());
}
