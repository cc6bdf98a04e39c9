// An input that is unmapped right after a cuBLAS call is not handed to the next map while that call
// still reads it. The unmapping waits as cudaFree does, so the result is ready afterwards.
//
// REQUIRES: cuda
// BUILD: %cc %s -o %t %link_cuda -lcublas
// RUN: %run %t
#include <cublas_v2.h>

#include "test.h"

enum { kOrder = 1024, kElements = kOrder * kOrder, kCalls = 300 };
static double input[kElements], other[kElements], result[kElements];

int main(void) {
  const double one = 1;
  for (int i = 0; i < kElements; ++i) input[i] = 1;
  cublasHandle_t blas = NULL;
  EXPECT(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  double *a = input, *c = result;
#pragma omp target data map(c[0 : kElements])
  {
#pragma omp target data map(to : a[0 : kElements]) use_device_ptr(a, c)
    for (int i = 0; i < kCalls; ++i) {
      EXPECT(!cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, kOrder, kOrder, kOrder, &one, a, kOrder,
                          a, kOrder, &one, c, kOrder));
    }
#pragma omp target enter data map(to : other)
  }
  EXPECT(result[0] == kOrder * kCalls && result[kElements - 1] == kOrder * kCalls);
}
