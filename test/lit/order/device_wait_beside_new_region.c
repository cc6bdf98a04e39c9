// Freeing memory and reserving streams wait for the whole GPU, more than once. A region that
// another thread starts meanwhile must not be waited for too, as it may be waiting for the first.
// Work of the program's own prolongs the first wait, so that the region does come in between.
//
// REQUIRES: cuda-driver, overlap
// BUILD: %cc %s -o %t %link_driver
// RUN: env SLUICE_MEMORY_CACHE_MIB=0 %run %t free
// RUN: %run %t reserve
#include <cuda.h>
#include <string.h>

#include "test.h"

static int flag, is_late;
static char first[8 << 20], second[8 << 20];

static void dawdle(void* unused) { pause_us(100000); }

static void start_own_work(void) {
  CUcontext context = NULL;
  CUstream stream = NULL;
  EXPECT(!cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context));
  EXPECT(!cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  EXPECT(!cuLaunchHostFunc(stream, dawdle, NULL));
}

int main(int argc, char** argv) {
  const int frees = strcmp(argv[1], "free") == 0;
#pragma omp target enter data map(alloc : first, second)
#pragma omp target data map(tofrom : flag, is_late)
#pragma omp parallel num_threads(2)
  {
#pragma omp single
    start_own_work();
    if (omp_get_thread_num() == 1) {
      pause_us(30000);
#pragma omp target map(flag, is_late)
      is_late = !await_flag(&flag, 1);
    } else {
      if (frees) {
#pragma omp target exit data map(release : first, second)
      }
#pragma omp target nowait map(flag)
      __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
#pragma omp taskwait
    }
  }
  EXPECT(!is_late);
}
