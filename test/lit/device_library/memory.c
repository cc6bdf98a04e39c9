// Allocators, dynamic shared memory, and calls through pointers.
//
// RUN: env LIBOMPTARGET_SHARED_MEMORY_SIZE=256 %run %t
#include <stdint.h>

#include "Inputs/checks.h"

int twice(int value) { return 2 * value; }
#pragma omp declare target enter(twice) indirect

int main(void) {
  int holds[8] = {0};
  int (*function)(int) = twice;
#pragma omp target map(holds)
  {
    char* const aligned = omp_aligned_calloc(256, 10, 3, omp_default_mem_alloc);
    holds[0] = (uintptr_t)aligned % 256 == 0 && aligned[0] == 0 && aligned[29] == 0;
    aligned[29] = 7;
    char* const longer = omp_realloc(aligned, 500, omp_default_mem_alloc, omp_default_mem_alloc);
    holds[1] = longer[29] == 7;
    omp_free(longer, omp_default_mem_alloc);

    omp_alloctrait_t trait = {omp_atk_alignment, 1024};
    const omp_allocator_handle_t own = omp_init_allocator(omp_default_mem_space, 1, &trait);
    void* const by_trait = omp_alloc(1, own);
    holds[2] = by_trait != NULL && (uintptr_t)by_trait % 1024 == 0;
    omp_free(by_trait, own);

    holds[3] = omp_alloc(0, omp_default_mem_alloc) == NULL;
    holds[4] = omp_calloc(SIZE_MAX / 2, 4, omp_default_mem_alloc) == NULL;
    holds[5] = function(21) == 42;
    const double start = omp_get_wtime();
    holds[6] = omp_get_wtime() >= start && omp_get_device_num() == 0;
  }

#pragma omp target parallel num_threads(64) map(holds)
  {
    int* const cells = llvm_omp_target_dynamic_shared_alloc();
    cells[omp_get_thread_num()] = omp_get_thread_num();
#pragma omp barrier
    if (omp_get_thread_num() == 0) holds[7] = cells[63] == 63;
  }
  EXPECT_FOR(i, 8, holds[i]);
}
