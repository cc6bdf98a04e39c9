// A target region runs on a fresh initial thread: thread 0 of a team of one, at
// nesting level 0. That holds with nowait too, so an orphaned worksharing loop
// inside it must execute every iteration.
//
// RUN: %run %t
#include "test.h"

enum { N = 64 };

#pragma omp begin declare target
static __attribute__((noinline)) void mark_all(int* v) {
#pragma omp for nowait
  for (int i = 0; i < N; i++) v[i] = 1;
}
#pragma omp end declare target

int main(void) {
  int id = -1, size = -1, level = -1, v[N] = {0}, marked = 0;
#pragma omp target nowait map(from : id, size, level) map(tofrom : v)
  {
    id = omp_get_thread_num();
    size = omp_get_num_threads();
    level = omp_get_level();
    mark_all(v);
  }
#pragma omp taskwait
  for (int i = 0; i < N; i++) marked += v[i];
  printf("thread %d of %d, level %d, %d of %d iterations\n", id, size, level, marked, N);
  EXPECT(marked == N);
  EXPECT(id == 0 && size == 1 && level == 0);
  return 0;
}
