// Foreign work sets a pointer that the next construct attaches. The entry reads that pointer on the
// host, so only strict ordering makes this safe.
//
// BUILD: %cc %s -o %t %link_sluice
// RUN: env SLUICE_ORDERING=strict %run %t
#include <sluice/sluice.h>

#include "test.h"

static int cells[4] = {10, 11, 12, 13};
static struct {
  int* at;
} cursor = {cells};

static int created;

// The section's bounds are taken when the construct is met, so this waits until then.
static void advance(void* unused) {
  EXPECT(await_flag(&created, (int)(cursor.at - cells) + 1));
  pause_us(5000);
  ++cursor.at;
}

int main(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  for (int round = 1; round <= 3; ++round) {
    int seen = 0;
    sluice_enqueue_host_function(object, advance, NULL);
#pragma omp interop use(object) nowait depend(out : cursor)
#pragma omp target nowait depend(in : cursor) map(to : cursor, cursor.at[0 : 4 - round + 1]) \
    map(from : seen)
    seen = cursor.at[0];
    __atomic_store_n(&created, round, __ATOMIC_RELEASE);
#pragma omp taskwait
    EXPECT(seen == 10 + round);
  }
#pragma omp interop destroy(object)
}
