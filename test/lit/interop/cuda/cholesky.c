// The example of docs/interop.md: a region, cuSOLVER and a copy back, with no wait in between.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_sluice %link_cuda -lcusolver
// RUN: %run %t
#include <cusolverDn.h>
#include <sluice/sluice.h>

#include "test.h"

int main(void) {
  const int n = 300, device = omp_get_default_device();
  int length = 0, info = -1;
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  EXPECT(!cusolverDnDpotrf_bufferSize(sluice_cusolver(object), CUBLAS_FILL_MODE_LOWER, n, NULL, n,
                                      &length));
  double* a = malloc(sizeof *a * n * n);
  double* work = omp_target_alloc(sizeof *work * (length + 1), device);
#pragma omp target enter data map(alloc : a[0 : n * n], info)
  double* a_on_device = omp_get_mapped_ptr(a, device);
  int* info_on_device = omp_get_mapped_ptr(&info, device);

  // min(row, column) + 1 has a factor of all ones.
#pragma omp target teams distribute parallel for nowait depend(out : a[0])
  for (int i = 0; i < n * n; ++i) {
    if (i == 0) pause_us(20000);
    a[i] = (i / n < i % n ? i / n : i % n) + 1;
  }
#pragma omp interop use(object) nowait depend(inout : a[0])
  EXPECT(!cusolverDnDpotrf(sluice_cusolver(object), CUBLAS_FILL_MODE_LOWER, n, a_on_device, n, work,
                           length, info_on_device));
#pragma omp interop destroy(object) nowait depend(inout : a[0])
#pragma omp target exit data nowait depend(inout : a[0]) map(from : a[0 : n * n], info)
#pragma omp taskwait

  EXPECT(info == 0);
  for (int column = 0; column < n; ++column) {
    for (int row = column; row < n; ++row) EXPECT(__builtin_fabs(a[column * n + row] - 1) < 1e-9);
  }
  omp_target_free(work, device);
  free(a);
}
