// The first use of a library waits for the whole device and keeps other threads from it. Behind a
// closed gate that would never end, since the region that opens the gate needs the device.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_sluice %link_cuda -lcublas
// RUN: %run %t
// RUN: %run %t with-handle
#include <cublas_v2.h>
#include <sluice/sluice.h>

#include "test.h"

int main(int argc, char** argv) {
  const double three = 3;
  double x = 0;
  int input = 0;
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object)
  if (argc > 1) EXPECT(sluice_cublas(object));
#pragma omp target data map(from : x)
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    double* on_device = omp_get_mapped_ptr(&x, omp_get_default_device());
#pragma omp task depend(out : input)
    {
      pause_us(500000);
      input = 14;
    }
#pragma omp target nowait depend(in : input) depend(out : x) map(to : input) map(alloc : x)
    x = input;
#pragma omp interop use(object) nowait depend(inout : x)
    EXPECT(!cublasDscal(sluice_cublas(object), 1, &three, on_device, 1));
#pragma omp interop destroy(object) nowait
  }
  EXPECT(x == 42);
}
