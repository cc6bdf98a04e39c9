// A bad argument is refused at the call, by name, and leaves the queue as it was.
//
// REQUIRES: clang-19
// BUILD: %plain_cc %s -o %t
// RUN: %run %t | FileCheck %s --check-prefixes=CHECK,%{device}
#include <limits.h>
#include <sluice/linalg.h>
#include <stdint.h>

#include "test.h"

static void refused(sluice_status status) {
  EXPECT(status == SLUICE_INVALID_ARGUMENT);
  puts(sluice_last_error());
}

static void wait_for_own_queue(void* interop, void* queue) {
  (void)interop;
  refused(sluice_queue_synchronize(queue));
}

static void operands(sluice_queue q, double* a, float* s) {
  int info = 9;
  // CHECK: sluice_dgemm: transb is 'X', but must be 'N', 'T' or 'C'
  refused(sluice_dgemm('n', 'X', 2, 2, 2, 1, a, 2, a, 2, 0, a + 4, 2, q));
  // CHECK-NEXT: sluice_sgemm: k is -1, but must not be negative
  refused(sluice_sgemm('N', 'N', 2, 2, -1, 1, s, 2, s, 2, 0, s + 4, 2, q));
  // CHECK-NEXT: sluice_dgemm: lda is 2, but must be at least 3
  refused(sluice_dgemm('T', 'N', 2, 2, 3, 1, a, 2, a, 3, 0, a + 8, 2, q));
  // CHECK-NEXT: sluice_dgemm: c is null
  refused(sluice_dgemm('N', 'N', 2, 2, 2, 1, a, 2, a, 2, 0, NULL, 2, q));
  // CHECK-NEXT: sluice_dgemv: incx must not be 0
  refused(sluice_dgemv('N', 2, 2, 1, a, 2, a, 0, 0, a + 4, 1, q));
  // CHECK-NEXT: sluice_daxpy: incy must not be 0
  refused(sluice_daxpy(2, 1, a, 1, a + 4, 0, q));
  // CHECK-NEXT: sluice_daxpy: x is 0x{{.*}}, which is not a multiple of 8
  refused(sluice_daxpy(2, 1, (double*)(s + 1), 1, a + 4, 1, q));
  // CHECK-NEXT: sluice_dnrm2: result is null
  refused(sluice_dnrm2(2, a, 1, NULL, q));
  // CHECK-NEXT: sluice_dtrsm: diag is 0, but must be 'N' or 'U'
  refused(sluice_dtrsm('L', 'L', 'N', 0, 2, 2, 1, a, 2, a + 4, 2, q));
  // CHECK-NEXT: sluice_dpotrf: lda is 0, but must be at least 1
  refused(sluice_dpotrf('L', 0, a, 0, &info, q));
  // CHECK-NEXT: sluice_dpotrf: a is larger than any memory
  refused(sluice_dpotrf('L', INT_MAX, a, INT_MAX, &info, q));
  // CHECK-NEXT: sluice_dgetrf: ipiv is null
  refused(sluice_dgetrf(2, 2, a, 2, NULL, &info, q));
  // CHECK-NEXT: sluice_dormqr: k is 3, but must be at most 2
  refused(sluice_dormqr('R', 'N', 4, 2, 3, a, 4, a, a, 4, &info, q));
  // CHECK-NEXT: sluice_dgels: ldb is 2, but must be at least 3
  refused(sluice_dgels('N', 2, 3, 1, a, 2, a + 8, 2, &info, q));
  // CHECK-NEXT: sluice_dgesvdj: ldv is 2, but must be at least 3
  refused(sluice_dgesvdj('S', 2, 3, a, 2, a, a, 2, a, 2, &info, q));
  // CHECK-NEXT: sluice_dpotrf_strided_batched: count is -2, but must not be negative
  refused(sluice_dpotrf_strided_batched('L', 2, a, 2, 4, &info, -2, q));
  // CHECK-NEXT: sluice_dsyev_strided_batched: stride_w is 0, but must be at least 2
  refused(sluice_dsyev_strided_batched('V', 'L', 2, a, 2, 4, a + 8, 0, NULL, 2, q));
  // CHECK-NEXT: sluice_dpotrf_strided_batched: a is larger than any memory
  refused(sluice_dpotrf_strided_batched('L', 2, a, 2, PTRDIFF_MAX, NULL, 2, q));
  // CHECK-NEXT: sluice_scopy_matrix: ldb is 1, but must be at least 2
  refused(sluice_scopy_matrix(2, 2, s, 2, s + 4, 1, q));
  // CHECK-NEXT: sluice_memcpy: from is null
  refused(sluice_memcpy(a, NULL, 8, q));
  EXPECT(sluice_queue_synchronize(q) == SLUICE_SUCCESS && info == 9);
}

static void complex_operands(sluice_queue q, sluice_complex_double* z) {
  sluice_complex_double* const shifted = (sluice_complex_double*)((double*)z + 1);
  // CHECK-NEXT: sluice_zherk: trans is 'T', but must be 'N' or 'C'
  refused(sluice_zherk('L', 'T', 2, 2, 1, z, 2, 0, z + 4, 2, q));
  // CHECK-NEXT: sluice_zsyrk: trans is 'C', but must be 'N' or 'T'
  refused(sluice_zsyrk('L', 'C', 2, 2, 1, z, 2, 0, z + 4, 2, q));
  // CHECK-NEXT: sluice_zunmqr: trans is 'T', but must be 'N' or 'C'
  refused(sluice_zunmqr('L', 'T', 2, 2, 2, z, 2, z + 4, z + 8, 2, NULL, q));
  // CHECK-NEXT: sluice_zgels: trans is 't', but must be 'N' or 'C'
  refused(sluice_zgels('t', 2, 2, 1, z, 2, z + 4, 2, NULL, q));
  // CHECK-NEXT: sluice_zaxpy: x is 0x{{.*}}, which is not a multiple of 16
  refused(sluice_zaxpy(2, 1, shifted, 1, z + 4, 1, q));
  // CHECK-NEXT: sluice_zdotc: result is 0x{{.*}}, which is device memory and not a multiple of 16
  refused(sluice_zdotc(2, z + 4, 1, z + 4, 1, shifted, q));
  // CHECK-NEXT: sluice_zgesv_strided_batched: stride_ipiv is 1, but must be at least 2
  refused(sluice_zgesv_strided_batched(2, 1, z, 2, 4, (int*)(z + 12), 1, z + 8, 2, 2, NULL, 2, q));

  // A result on the host needs only the alignment that C gives it.
  struct {
    _Alignas(16) double before;
    sluice_complex_double sum;
  } host = {0, 9};
  EXPECT(!sluice_zdotu(0, NULL, 1, NULL, 1, &host.sum, q) && !sluice_queue_synchronize(q));
  EXPECT(host.sum == 0);
}

int main(void) {
  sluice_queue q = NULL, gone = NULL;
  EXPECT(!sluice_queue_create(0, &q) && !sluice_queue_create(0, &gone) &&
         !sluice_queue_destroy(gone));
  void* const memory = omp_target_alloc(256, 0);
  operands(q, memory, memory);
  complex_operands(q, memory);

  sluice_queue none = q;
  // CHECK-NEXT: sluice_queue_create: there is no device 99: the process has
  refused(sluice_queue_create(99, &none));
  // CHECK-NEXT: sluice_queue_create: queue is null
  refused(sluice_queue_create(0, NULL));
  // CHECK-NEXT: sluice_queue_create_from_interop: the interop object is omp_interop_none
  refused(sluice_queue_create_from_interop(NULL, &none));
  EXPECT(none == NULL && sluice_queue_destroy(none) == SLUICE_SUCCESS);
  // CHECK-NEXT: sluice_daxpy: queue is null
  refused(sluice_daxpy(0, 1, NULL, 1, NULL, 1, NULL));
  // CHECK-NEXT: sluice_queue_destroy: queue was never created, or is destroyed
  refused(sluice_queue_destroy(gone));
  // CHECK-NEXT: sluice_queue_wait: other was never created, or is destroyed
  refused(sluice_queue_wait(q, gone));
  // CHECK-NEXT: sluice_queue_after_stream: queue was not made from an interop object
  refused(sluice_queue_after_stream(q));
  // CHECK-NEXT: sluice_call: function is null
  refused(sluice_call(NULL, NULL, q));
  // CHECK-NEXT: sluice_queue_synchronize: a function cannot wait for its own queue
  EXPECT(!sluice_call(wait_for_own_queue, q, q) && !sluice_queue_synchronize(q));

  // cuda-NEXT: {{sluice_dnrm2: x is .*, which is host memory that device 0 cannot reach|the norm is 5}}
  // host-NEXT: the norm is 5
  const double ordinary[] = {3, 4};
  double norm = 0;
  if (sluice_dnrm2(2, ordinary, 1, &norm, q) != SLUICE_SUCCESS) puts(sluice_last_error());
  EXPECT(!sluice_queue_destroy(q));
  printf("the norm is %g\n", norm);
  omp_target_free(memory, 0);
}
