// The `ompx_` routines, in a kernel without OpenMP's state.
//
// BUILD: %cc %s -fopenmp-extensions -fopenmp-offload-mandatory -o %t
// RUN: %run %t
#include "Inputs/checks.h"

// ompx.h is not among clang 22's headers on Debian.
#pragma omp begin declare target
int ompx_thread_id(int dimension);
int ompx_block_id(int dimension);
int ompx_block_dim(int dimension);
int ompx_grid_dim(int dimension);
void ompx_sync_block_acq_rel(void);
unsigned long ompx_ballot_sync(unsigned long lanes, int vote);
double ompx_shfl_down_sync_d(unsigned long lanes, double value, unsigned distance, int width);
#pragma omp end declare target

int main(void) {
  int mirrored[3 * 64] = {0}, cells[3 * 64] = {0};
  double shifted[3 * 64] = {0};
  unsigned long odd_lanes = 0;
#pragma omp target teams ompx_bare num_teams(3) thread_limit(64) \
    map(mirrored, cells, shifted, odd_lanes)
  {
    const int first = ompx_block_id(0) * ompx_block_dim(0), own = ompx_thread_id(0);
    cells[first + own] = own * ompx_grid_dim(0) * ompx_block_dim(1);
    ompx_sync_block_acq_rel();
    mirrored[first + own] = cells[first + 63 - own];
    shifted[first + own] = ompx_shfl_down_sync_d(~0UL, own + 0.1, 2, 8);
    odd_lanes = ompx_ballot_sync(~0UL, own % 2);
  }
  EXPECT_FOR(i, 3 * 64, mirrored[i] == 3 * (63 - (i % 64)));
  EXPECT_FOR(i, 3 * 64, shifted[i] == (i % 64) + (i % 8 < 6 ? 2 : 0) + 0.1);
  EXPECT(odd_lanes == 0xAAAAAAAA);
}
