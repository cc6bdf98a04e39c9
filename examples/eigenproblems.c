// Eigenproblems that overlap, from one thread. cuSOLVER's syevj holds its caller until it is done,
// so streams alone would run them in turn; each queue makes the call on a thread of Sluice's.
#include <math.h>
#include <omp.h>
#include <sluice/linalg.h>
#include <stdio.h>
#include <stdlib.h>

enum { kProblems = 16, n = 100 };

static double a[kProblems][n * n], w[kProblems][n];

static void check(sluice_status status) {
  if (status == SLUICE_SUCCESS) return;
  fprintf(stderr, "%s\n", sluice_last_error());
  exit(1);
}

int main(void) {
  const int device = omp_get_default_device();
  sluice_queue queues[kProblems];
  for (int k = 0; k < kProblems; ++k) check(sluice_queue_create(device, &queues[k]));

#pragma omp target data map(alloc : a) map(from : w)
  {
    // Second differences, shifted by k.
#pragma omp target teams distribute parallel for collapse(2)
    for (int k = 0; k < kProblems; ++k) {
      for (int i = 0; i < n * n; ++i) a[k][i] = i / n == i % n ? 2 + k : -(i / n + 1 == i % n);
    }
    for (int k = 0; k < kProblems; ++k) {
      check(sluice_dsyevj('V', 'L', n, omp_get_mapped_ptr(a[k], device), n,
                          omp_get_mapped_ptr(w[k], device), NULL, queues[k]));
    }
    for (int k = 0; k < kProblems; ++k) check(sluice_queue_destroy(queues[k]));  // It waits first.
  }

  int right = 0;
  for (int k = 0; k < kProblems; ++k) {
    for (int i = 0; i < n; ++i)
      right += fabs(w[k][i] - (2 + k - 2 * cos(acos(-1) * (i + 1) / (n + 1)))) < 1e-10;
  }
  printf("%d of %d eigenvalues are right\n", right, kProblems * n);
  return right == kProblems * n ? 0 : 1;
}
