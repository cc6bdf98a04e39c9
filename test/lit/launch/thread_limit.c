// thread_limit on a target construct without teams bounds that region's threads, and no other's.
//
// UNSUPPORTED: simulated, agent
// RUN: env OMP_NUM_THREADS=5 %run %t
#include "test.h"

#pragma omp begin declare target
static void count(int* threads) {
#pragma omp parallel
#pragma omp masked
  threads[0] = omp_get_num_threads();
  threads[1] = omp_get_thread_limit();
}
#pragma omp end declare target

int main(void) {
  for (int limit = 2; limit <= 4; ++limit) {
    int blocking[2], deferred[2], free[2];
#pragma omp target thread_limit(limit) map(from : blocking)
    count(blocking);
#pragma omp target thread_limit(limit) map(from : deferred) nowait
    count(deferred);
#pragma omp taskwait
#pragma omp target map(from : free)
    count(free);
    EXPECT(blocking[0] >= 1 && blocking[0] <= limit && blocking[1] == limit);
    EXPECT(deferred[0] >= 1 && deferred[0] <= limit && deferred[1] == limit);
    EXPECT(free[0] >= 5);
  }
}
