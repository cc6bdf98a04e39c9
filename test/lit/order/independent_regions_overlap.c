// Beyond the specification, which only permits deferral: twelve independent
// nowait regions are all in flight at once. They meet at a counter in device
// memory with a bounded wait. For CPU devices only, as the wait sleeps.
//
// REQUIRES: host, overlap
// RUN: %run %t
#include "test.h"

enum { REGIONS = 12, PATIENCE_MS = 3000 };

int main(void) {
  int state[2] = {0, 0}, saw[REGIONS] = {0}, fewest = REGIONS;
#pragma omp target data map(to : state)
  {
    for (int r = 0; r < REGIONS; r++) {
      int* mine = &saw[r];
#pragma omp target nowait map(alloc : state) map(from : mine[0 : 1])
      {
        int arrived = __atomic_add_fetch(&state[0], 1, __ATOMIC_SEQ_CST);
        for (int ms = 0; arrived < REGIONS && ms < PATIENCE_MS; ms++) {
          if (__atomic_load_n(&state[1], __ATOMIC_SEQ_CST)) break;
          usleep(1000);
          arrived = __atomic_load_n(&state[0], __ATOMIC_SEQ_CST);
        }
        if (arrived < REGIONS) __atomic_store_n(&state[1], 1, __ATOMIC_SEQ_CST);
        mine[0] = arrived;
      }
    }
#pragma omp taskwait
  }
  for (int r = 0; r < REGIONS; r++)
    if (saw[r] < fewest) fewest = saw[r];
  printf("%d of %d regions in flight together\n", fewest, REGIONS);
  EXPECT(fewest == REGIONS);
  return 0;
}
