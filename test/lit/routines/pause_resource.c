// A pause gives back the memory that is kept for reuse. The program's data stays, and it can go on.
//
// UNSUPPORTED: sanitizer, simulated, agent
// RUN: %run %t %{device}
#include <malloc.h>
#include <string.h>

#include "test.h"

enum { kBlock = 64 << 20 };

static void add_one(int* x) {
#pragma omp target parallel num_threads(2) map(alloc : x[0 : 1]) nowait depend(inout : x[0])
#pragma omp masked
  ++*x;
#pragma omp target if (0) nowait depend(inout : x[0])
#pragma omp parallel num_threads(2)
  pause_us(100);
#pragma omp taskwait
}

// The C library maps the host device's large blocks one by one.
static size_t mapped_bytes(void) { return mallinfo2().hblkhd; }

int main(int argc, char** argv) {
  int x = 0;
#pragma omp target enter data map(to : x)
  for (int round = 0; round < 8; ++round) {
    add_one(&x);
    omp_target_free(omp_target_alloc(kBlock, 0), 0);
    const size_t before = mapped_bytes();
    const omp_pause_resource_t kind = round % 2 ? omp_pause_hard : omp_pause_soft;
    EXPECT((round & 2 ? omp_pause_resource_all(kind) : omp_pause_resource(kind, 0)) == 0);
    EXPECT(strcmp(argv[1], "host") != 0 || mapped_bytes() + kBlock <= before);
    if (round >= 4) {
      add_one(&x);
      EXPECT(omp_pause_resource(kind, omp_get_initial_device()) == 0);
    }
  }
  add_one(&x);
#pragma omp target exit data map(from : x)
  EXPECT(x == 13);
}
