// Asking for a handle makes its device current, so that a library call needs no more, on any
// thread.
//
// REQUIRES: cuda, clang-19
// BUILD: %cc %s -o %t %link_sluice %link_cuda -lcublas
// RUN: %several %run %t
#include <cublas_v2.h>
#include <sluice/sluice.h>

#include "test.h"

int main(void) {
  omp_interop_t objects[2];
  double x[2] = {1, 1};
  for (int d = 0; d < 2; ++d) {
    omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) device(d)
#pragma omp target enter data map(to : x[d : 1]) device(d)
    objects[d] = object;
  }
  EXPECT(omp_get_interop_ptr(objects[0], omp_ipr_device_context, NULL) !=
         omp_get_interop_ptr(objects[1], omp_ipr_device_context, NULL));
#pragma omp parallel for num_threads(3) ordered schedule(static, 1)
  for (int k = 0; k < 8; ++k) {
    const int d = k % 2;
    const double factor = 2 + d;
#pragma omp ordered
    EXPECT(!cublasDscal(sluice_cublas(objects[d]), 1, &factor, omp_get_mapped_ptr(&x[d], d), 1));
  }
  for (int d = 0; d < 2; ++d) {
    omp_interop_t object = objects[d];
#pragma omp interop destroy(object)
#pragma omp target exit data map(from : x[d : 1]) device(d)
  }
  EXPECT(x[0] == 16 && x[1] == 81);
}
