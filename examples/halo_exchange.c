// Diffusion on a grid whose rows are split over MPI ranks. In each step, the device updates the
// inner rows while the host exchanges the outer ones. The result does not depend on the number of
// ranks.
//   SLUICE_DEVICE_BY_RANK=1 mpirun -n 2 sluice run ./halo_exchange
#include <mpi.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kRows = 120, kColumns = 200, kSteps = 50 };

// NOLINTNEXTLINE(modernize-use-using)
typedef double Row[kColumns];

/// Updates the rows from `first` up to `end`. The first and last columns stay as they are.
static void update(Row* to, const Row* from, int first, int end, const char* tag) {
  (void)tag;
#pragma omp target teams distribute parallel for collapse(2) nowait depend(inout : *tag)
  for (int y = first; y < end; ++y) {
    for (int x = 1; x < kColumns - 1; ++x) {
      to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
    }
  }
}

/// Rows 0 and `rows + 1` are the neighbours' outer rows, or the grid's fixed edge.
static void step(Row* to, Row* from, int rows, int above, int below) {
  const char inner = 0, top = 0, bottom = 0;
#pragma omp target update nowait depend(out : top) from(from[1 : 1])
#pragma omp target update nowait depend(out : bottom) from(from[rows : 1])
  update(to, from, 2, rows, &inner);

#pragma omp taskwait depend(in : top, bottom)
  MPI_Sendrecv(from[1], kColumns, MPI_DOUBLE, above, 0, from[rows + 1], kColumns, MPI_DOUBLE, below,
               0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(from[rows], kColumns, MPI_DOUBLE, below, 1, from[0], kColumns, MPI_DOUBLE, above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);

#pragma omp target update nowait depend(out : top) to(from[0 : 1])
#pragma omp target update nowait depend(out : bottom) to(from[rows + 1 : 1])
  update(to, from, 1, 2, &top);
  update(to, from, rows, rows + 1, &bottom);
#pragma omp taskwait
}

/// Changes with any bit of any cell, and adds up exactly in any order.
static uint64_t checksum(const Row* grid, int rows, int first_row) {
  uint64_t sum = 0;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < kColumns; ++x) {
      uint64_t bits = 0;
      memcpy(&bits, &grid[y][x], sizeof bits);
      sum += bits * (uint64_t)(2 * ((first_row + y) * kColumns + x) + 1);
    }
  }
  return sum;
}

int main(int argc, char** argv) {
  int provided = 0, rank = 0, ranks = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int first_row = kRows * rank / ranks;
  const int rows = kRows * (rank + 1) / ranks - first_row;
  Row* const both = malloc(2 * (size_t)(rows + 2) * sizeof(Row));
  if (rows < 2 || both == NULL) {
    fprintf(stderr, "each rank needs two of the %d rows, and memory for them\n", kRows);
    free(both);
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
  Row* const grids[] = {both, both + rows + 2};
  for (int y = 0; y < rows + 2; ++y) {
    for (int x = 0; x < kColumns; ++x)
      grids[0][y][x] = grids[1][y][x] = ((first_row + y) * 7 + x * x) % 19;
  }

#pragma omp target data map(tofrom : both[0 : 2 * (rows + 2)])
  for (int k = 0; k < kSteps; ++k) {
    step(grids[1 - k % 2], grids[k % 2], rows, rank > 0 ? rank - 1 : MPI_PROC_NULL,
         rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);
  }

  const uint64_t own = checksum(grids[kSteps % 2] + 1, rows, first_row);
  uint64_t all = 0;
  MPI_Reduce(&own, &all, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  fprintf(stderr, "rank %d has %d rows on device %d\n", rank, rows, omp_get_default_device());
  if (rank == 0) printf("checksum %016llx\n", (unsigned long long)all);
  free(both);
  return MPI_Finalize();
}
