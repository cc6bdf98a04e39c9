// Constructs whose kernel is in another file.
#include "checks.h"

#pragma omp begin declare target
void share_loop(struct Visits* visits, int n) {
#pragma omp for schedule(static, 2)
  for (int i = 0; i < n; ++i) visit(visits, i);
}

long sum_in_parallel(int n) {
  long sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(5)
  for (int i = 0; i < n; ++i) sum += omp_get_num_threads();
  return sum;
}
#pragma omp end declare target
