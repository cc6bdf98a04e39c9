// A task that may leave its team stays in it, and does not go to libomp's helper threads.
//
// REQUIRES: host, from-clang-22
// BUILD: %cc -fopenmp-version=60 %s -o %t
// RUN: %run %t
#include "test.h"

int main(void) {
  int threads = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#if _OPENMP >= 202411
#pragma omp task threadset(omp_pool) shared(threads)
#endif
    threads = omp_get_num_threads();
#pragma omp taskwait
  }
  EXPECT(threads == 2);
}
