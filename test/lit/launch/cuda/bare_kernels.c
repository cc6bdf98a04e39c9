// An ompx_bare kernel gets exactly the grid that it names, whatever the environment's limits.
//
// REQUIRES: cuda
// BUILD: %cc %s -fopenmp-extensions -o %t
// RUN: env OMP_NUM_TEAMS=2 OMP_TEAMS_THREAD_LIMIT=2 %run %t
#include <ompx.h>

#include "test.h"

int main(void) {
  int threads = 0, shape[6] = {0};
#if __clang_major__ >= 22
  const int wanted[] = {5, 3, 2, 7, 4, 6};
#define GRID num_teams(5, 3, 2) thread_limit(7, 4, 6)
#else
  const int wanted[] = {5000, 1, 1, 7, 1, 1};
#define GRID num_teams(5000) thread_limit(7)
#endif
#pragma omp target teams ompx_bare GRID map(tofrom : threads, shape)
  {
    __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED);
    for (int d = 0; d < 3; ++d) shape[d] = ompx_grid_dim(d), shape[3 + d] = ompx_block_dim(d);
  }
  int product = 1;
  for (int d = 0; d < 6; ++d) {
    EXPECT(shape[d] == wanted[d]);
    product *= wanted[d];
  }
  EXPECT(threads == product);
}
