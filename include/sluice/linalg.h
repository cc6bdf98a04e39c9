/* Linear algebra on queues: cuBLAS and cuSOLVER on a GPU, BLAS and LAPACK on the host device.
 *
 * The calls on one queue run in order, and those on different queues at the same time. A call
 * checks its arguments and returns; it does not wait for the device. All functions are thread safe.
 *
 * Arguments are LAPACK's, without the workspace and with the queue last. Matrices are stored by
 * columns, in memory that the device can reach. `info` and `result` may also be any host memory,
 * and are written when the call has finished. `info` may be null. */
#ifndef SLUICE_LINALG_H
#define SLUICE_LINALG_H

#include <stddef.h>

#include "sluice.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTNEXTLINE(modernize-use-using) */
typedef struct sluice_opaque_queue* sluice_queue;

/* C's complex types. In C++, the Queue of queue.hpp takes std::complex. */
/* NOLINTBEGIN(modernize-use-using) */
__extension__ typedef float _Complex sluice_complex_float;
__extension__ typedef double _Complex sluice_complex_double;
/* NOLINTEND(modernize-use-using) */

/* Queues */

/* `device` is an OpenMP device number. A device's first queue loads the libraries. */
sluice_status sluice_queue_create(int device, sluice_queue* queue);

/* The object's queue, which each `interop` construct on the object orders as it does the object's
 * stream. An object has one queue, however often this is called. Either may be destroyed first. */
sluice_status sluice_queue_create_from_interop(void* interop, sluice_queue* queue);

/* Waits for all earlier calls. Returns the first failure among them that it has not yet returned.
 */
sluice_status sluice_queue_synchronize(sluice_queue queue);

/* Does the same, and ends the queue even if it returns a failure. Ignores a null queue. */
sluice_status sluice_queue_destroy(sluice_queue queue);

/* Later calls on `queue` follow the calls that are now on `other`. */
sluice_status sluice_queue_wait(sluice_queue queue, sluice_queue other);

/* For a queue of an interop object: later calls follow the work now on the object's stream. */
sluice_status sluice_queue_after_stream(sluice_queue queue);

/* The other way round. This waits until the earlier calls have been passed to the library. */
sluice_status sluice_queue_before_stream(sluice_queue queue);

/* Library calls of your own */

/* Runs in its turn, on one of Sluice's threads. `interop` has the queue's stream and handles, and
 * lasts until the function returns.
 *
 * On a GPU, the device is current and earlier calls are on the stream. On the host device they have
 * finished, and the function may use device pointers. It must not wait for its own queue. */
/* NOLINTNEXTLINE(modernize-use-using) */
typedef void (*sluice_blocking_function)(void* interop, void* data);

sluice_status sluice_call(sluice_blocking_function function, void* data, sluice_queue queue);

/* As sluice_call, but on the queue of an interop object, and behind the work now on its stream. It
 * needs none of the libraries. */
sluice_status sluice_enqueue_blocking_function(void* interop, sluice_blocking_function function,
                                               void* data);

/* Copies. Each side may be any memory; the host must leave it alone until the copy has finished. */

sluice_status sluice_memcpy(void* to, const void* from, size_t bytes, sluice_queue queue);

/* b = a */
sluice_status sluice_scopy_matrix(int m, int n, const float* a, int lda, float* b, int ldb,
                                  sluice_queue queue);
sluice_status sluice_dcopy_matrix(int m, int n, const double* a, int lda, double* b, int ldb,
                                  sluice_queue queue);
sluice_status sluice_ccopy_matrix(int m, int n, const sluice_complex_float* a, int lda,
                                  sluice_complex_float* b, int ldb, sluice_queue queue);
sluice_status sluice_zcopy_matrix(int m, int n, const sluice_complex_double* a, int lda,
                                  sluice_complex_double* b, int ldb, sluice_queue queue);

/* BLAS */

/* c = alpha op(a) op(b) + beta c */
sluice_status sluice_sgemm(char transa, char transb, int m, int n, int k, float alpha,
                           const float* a, int lda, const float* b, int ldb, float beta, float* c,
                           int ldc, sluice_queue queue);
sluice_status sluice_dgemm(char transa, char transb, int m, int n, int k, double alpha,
                           const double* a, int lda, const double* b, int ldb, double beta,
                           double* c, int ldc, sluice_queue queue);
sluice_status sluice_cgemm(char transa, char transb, int m, int n, int k,
                           sluice_complex_float alpha, const sluice_complex_float* a, int lda,
                           const sluice_complex_float* b, int ldb, sluice_complex_float beta,
                           sluice_complex_float* c, int ldc, sluice_queue queue);
sluice_status sluice_zgemm(char transa, char transb, int m, int n, int k,
                           sluice_complex_double alpha, const sluice_complex_double* a, int lda,
                           const sluice_complex_double* b, int ldb, sluice_complex_double beta,
                           sluice_complex_double* c, int ldc, sluice_queue queue);

/* y = alpha op(a) x + beta y */
sluice_status sluice_sgemv(char trans, int m, int n, float alpha, const float* a, int lda,
                           const float* x, int incx, float beta, float* y, int incy,
                           sluice_queue queue);
sluice_status sluice_dgemv(char trans, int m, int n, double alpha, const double* a, int lda,
                           const double* x, int incx, double beta, double* y, int incy,
                           sluice_queue queue);
sluice_status sluice_cgemv(char trans, int m, int n, sluice_complex_float alpha,
                           const sluice_complex_float* a, int lda, const sluice_complex_float* x,
                           int incx, sluice_complex_float beta, sluice_complex_float* y, int incy,
                           sluice_queue queue);
sluice_status sluice_zgemv(char trans, int m, int n, sluice_complex_double alpha,
                           const sluice_complex_double* a, int lda, const sluice_complex_double* x,
                           int incx, sluice_complex_double beta, sluice_complex_double* y, int incy,
                           sluice_queue queue);

/* y = alpha x + y */
sluice_status sluice_saxpy(int n, float alpha, const float* x, int incx, float* y, int incy,
                           sluice_queue queue);
sluice_status sluice_daxpy(int n, double alpha, const double* x, int incx, double* y, int incy,
                           sluice_queue queue);
sluice_status sluice_caxpy(int n, sluice_complex_float alpha, const sluice_complex_float* x,
                           int incx, sluice_complex_float* y, int incy, sluice_queue queue);
sluice_status sluice_zaxpy(int n, sluice_complex_double alpha, const sluice_complex_double* x,
                           int incx, sluice_complex_double* y, int incy, sluice_queue queue);

/* The sum of the products of x and y. */
sluice_status sluice_sdot(int n, const float* x, int incx, const float* y, int incy, float* result,
                          sluice_queue queue);
sluice_status sluice_ddot(int n, const double* x, int incx, const double* y, int incy,
                          double* result, sluice_queue queue);
sluice_status sluice_cdotu(int n, const sluice_complex_float* x, int incx,
                           const sluice_complex_float* y, int incy, sluice_complex_float* result,
                           sluice_queue queue);
sluice_status sluice_zdotu(int n, const sluice_complex_double* x, int incx,
                           const sluice_complex_double* y, int incy, sluice_complex_double* result,
                           sluice_queue queue);

/* The sum of the products of the conjugate of x, and y. */
sluice_status sluice_cdotc(int n, const sluice_complex_float* x, int incx,
                           const sluice_complex_float* y, int incy, sluice_complex_float* result,
                           sluice_queue queue);
sluice_status sluice_zdotc(int n, const sluice_complex_double* x, int incx,
                           const sluice_complex_double* y, int incy, sluice_complex_double* result,
                           sluice_queue queue);

/* The Euclidean norm of x. */
sluice_status sluice_snrm2(int n, const float* x, int incx, float* result, sluice_queue queue);
sluice_status sluice_dnrm2(int n, const double* x, int incx, double* result, sluice_queue queue);
sluice_status sluice_scnrm2(int n, const sluice_complex_float* x, int incx, float* result,
                            sluice_queue queue);
sluice_status sluice_dznrm2(int n, const sluice_complex_double* x, int incx, double* result,
                            sluice_queue queue);

/* Solves op(a) x = alpha b, or x op(a) = alpha b, for a triangular a. x replaces b. */
sluice_status sluice_strsm(char side, char uplo, char transa, char diag, int m, int n, float alpha,
                           const float* a, int lda, float* b, int ldb, sluice_queue queue);
sluice_status sluice_dtrsm(char side, char uplo, char transa, char diag, int m, int n, double alpha,
                           const double* a, int lda, double* b, int ldb, sluice_queue queue);
sluice_status sluice_ctrsm(char side, char uplo, char transa, char diag, int m, int n,
                           sluice_complex_float alpha, const sluice_complex_float* a, int lda,
                           sluice_complex_float* b, int ldb, sluice_queue queue);
sluice_status sluice_ztrsm(char side, char uplo, char transa, char diag, int m, int n,
                           sluice_complex_double alpha, const sluice_complex_double* a, int lda,
                           sluice_complex_double* b, int ldb, sluice_queue queue);

/* One triangle of c = alpha op(a) op(a)^T + beta c. A complex form takes no trans of 'C'. */
sluice_status sluice_ssyrk(char uplo, char trans, int n, int k, float alpha, const float* a,
                           int lda, float beta, float* c, int ldc, sluice_queue queue);
sluice_status sluice_dsyrk(char uplo, char trans, int n, int k, double alpha, const double* a,
                           int lda, double beta, double* c, int ldc, sluice_queue queue);
sluice_status sluice_csyrk(char uplo, char trans, int n, int k, sluice_complex_float alpha,
                           const sluice_complex_float* a, int lda, sluice_complex_float beta,
                           sluice_complex_float* c, int ldc, sluice_queue queue);
sluice_status sluice_zsyrk(char uplo, char trans, int n, int k, sluice_complex_double alpha,
                           const sluice_complex_double* a, int lda, sluice_complex_double beta,
                           sluice_complex_double* c, int ldc, sluice_queue queue);

/* One triangle of c = alpha op(a) op(a)^H + beta c. trans is 'N' or 'C'. */
sluice_status sluice_cherk(char uplo, char trans, int n, int k, float alpha,
                           const sluice_complex_float* a, int lda, float beta,
                           sluice_complex_float* c, int ldc, sluice_queue queue);
sluice_status sluice_zherk(char uplo, char trans, int n, int k, double alpha,
                           const sluice_complex_double* a, int lda, double beta,
                           sluice_complex_double* c, int ldc, sluice_queue queue);

/* LAPACK */

/* The Cholesky factorisation. */
sluice_status sluice_spotrf(char uplo, int n, float* a, int lda, int* info, sluice_queue queue);
sluice_status sluice_dpotrf(char uplo, int n, double* a, int lda, int* info, sluice_queue queue);
sluice_status sluice_cpotrf(char uplo, int n, sluice_complex_float* a, int lda, int* info,
                            sluice_queue queue);
sluice_status sluice_zpotrf(char uplo, int n, sluice_complex_double* a, int lda, int* info,
                            sluice_queue queue);

/* Solves a x = b with the result of potrf. */
sluice_status sluice_spotrs(char uplo, int n, int nrhs, const float* a, int lda, float* b, int ldb,
                            int* info, sluice_queue queue);
sluice_status sluice_dpotrs(char uplo, int n, int nrhs, const double* a, int lda, double* b,
                            int ldb, int* info, sluice_queue queue);
sluice_status sluice_cpotrs(char uplo, int n, int nrhs, const sluice_complex_float* a, int lda,
                            sluice_complex_float* b, int ldb, int* info, sluice_queue queue);
sluice_status sluice_zpotrs(char uplo, int n, int nrhs, const sluice_complex_double* a, int lda,
                            sluice_complex_double* b, int ldb, int* info, sluice_queue queue);

/* potrf, and then potrs. */
sluice_status sluice_sposv(char uplo, int n, int nrhs, float* a, int lda, float* b, int ldb,
                           int* info, sluice_queue queue);
sluice_status sluice_dposv(char uplo, int n, int nrhs, double* a, int lda, double* b, int ldb,
                           int* info, sluice_queue queue);
sluice_status sluice_cposv(char uplo, int n, int nrhs, sluice_complex_float* a, int lda,
                           sluice_complex_float* b, int ldb, int* info, sluice_queue queue);
sluice_status sluice_zposv(char uplo, int n, int nrhs, sluice_complex_double* a, int lda,
                           sluice_complex_double* b, int ldb, int* info, sluice_queue queue);

/* The LU factorisation. Like a matrix, `ipiv` is memory that the device can reach. */
sluice_status sluice_sgetrf(int m, int n, float* a, int lda, int* ipiv, int* info,
                            sluice_queue queue);
sluice_status sluice_dgetrf(int m, int n, double* a, int lda, int* ipiv, int* info,
                            sluice_queue queue);
sluice_status sluice_cgetrf(int m, int n, sluice_complex_float* a, int lda, int* ipiv, int* info,
                            sluice_queue queue);
sluice_status sluice_zgetrf(int m, int n, sluice_complex_double* a, int lda, int* ipiv, int* info,
                            sluice_queue queue);

/* Solves op(a) x = b with the result of getrf. */
sluice_status sluice_sgetrs(char trans, int n, int nrhs, const float* a, int lda, const int* ipiv,
                            float* b, int ldb, int* info, sluice_queue queue);
sluice_status sluice_dgetrs(char trans, int n, int nrhs, const double* a, int lda, const int* ipiv,
                            double* b, int ldb, int* info, sluice_queue queue);
sluice_status sluice_cgetrs(char trans, int n, int nrhs, const sluice_complex_float* a, int lda,
                            const int* ipiv, sluice_complex_float* b, int ldb, int* info,
                            sluice_queue queue);
sluice_status sluice_zgetrs(char trans, int n, int nrhs, const sluice_complex_double* a, int lda,
                            const int* ipiv, sluice_complex_double* b, int ldb, int* info,
                            sluice_queue queue);

/* getrf, and then getrs. */
sluice_status sluice_sgesv(int n, int nrhs, float* a, int lda, int* ipiv, float* b, int ldb,
                           int* info, sluice_queue queue);
sluice_status sluice_dgesv(int n, int nrhs, double* a, int lda, int* ipiv, double* b, int ldb,
                           int* info, sluice_queue queue);
sluice_status sluice_cgesv(int n, int nrhs, sluice_complex_float* a, int lda, int* ipiv,
                           sluice_complex_float* b, int ldb, int* info, sluice_queue queue);
sluice_status sluice_zgesv(int n, int nrhs, sluice_complex_double* a, int lda, int* ipiv,
                           sluice_complex_double* b, int ldb, int* info, sluice_queue queue);

/* Replaces the result of getrf by the inverse of the matrix. */
sluice_status sluice_sgetri(int n, float* a, int lda, const int* ipiv, int* info,
                            sluice_queue queue);
sluice_status sluice_dgetri(int n, double* a, int lda, const int* ipiv, int* info,
                            sluice_queue queue);
sluice_status sluice_cgetri(int n, sluice_complex_float* a, int lda, const int* ipiv, int* info,
                            sluice_queue queue);
sluice_status sluice_zgetri(int n, sluice_complex_double* a, int lda, const int* ipiv, int* info,
                            sluice_queue queue);

/* The QR factorisation. */
sluice_status sluice_sgeqrf(int m, int n, float* a, int lda, float* tau, int* info,
                            sluice_queue queue);
sluice_status sluice_dgeqrf(int m, int n, double* a, int lda, double* tau, int* info,
                            sluice_queue queue);
sluice_status sluice_cgeqrf(int m, int n, sluice_complex_float* a, int lda,
                            sluice_complex_float* tau, int* info, sluice_queue queue);
sluice_status sluice_zgeqrf(int m, int n, sluice_complex_double* a, int lda,
                            sluice_complex_double* tau, int* info, sluice_queue queue);

/* Multiplies c by the Q of geqrf. A complex form takes no trans of 'T'. */
sluice_status sluice_sormqr(char side, char trans, int m, int n, int k, const float* a, int lda,
                            const float* tau, float* c, int ldc, int* info, sluice_queue queue);
sluice_status sluice_dormqr(char side, char trans, int m, int n, int k, const double* a, int lda,
                            const double* tau, double* c, int ldc, int* info, sluice_queue queue);
sluice_status sluice_cunmqr(char side, char trans, int m, int n, int k,
                            const sluice_complex_float* a, int lda, const sluice_complex_float* tau,
                            sluice_complex_float* c, int ldc, int* info, sluice_queue queue);
sluice_status sluice_zunmqr(char side, char trans, int m, int n, int k,
                            const sluice_complex_double* a, int lda,
                            const sluice_complex_double* tau, sluice_complex_double* c, int ldc,
                            int* info, sluice_queue queue);

/* The least-squares or the minimum-norm solution of op(a) x = b, for an a of full rank. A complex
 * form takes no trans of 'T'. */
sluice_status sluice_sgels(char trans, int m, int n, int nrhs, float* a, int lda, float* b, int ldb,
                           int* info, sluice_queue queue);
sluice_status sluice_dgels(char trans, int m, int n, int nrhs, double* a, int lda, double* b,
                           int ldb, int* info, sluice_queue queue);
sluice_status sluice_cgels(char trans, int m, int n, int nrhs, sluice_complex_float* a, int lda,
                           sluice_complex_float* b, int ldb, int* info, sluice_queue queue);
sluice_status sluice_zgels(char trans, int m, int n, int nrhs, sluice_complex_double* a, int lda,
                           sluice_complex_double* b, int ldb, int* info, sluice_queue queue);

/* A symmetric or Hermitian matrix's eigenvalues, in ascending order, and with jobz 'V' its
 * eigenvectors. */
sluice_status sluice_ssyevd(char jobz, char uplo, int n, float* a, int lda, float* w, int* info,
                            sluice_queue queue);
sluice_status sluice_dsyevd(char jobz, char uplo, int n, double* a, int lda, double* w, int* info,
                            sluice_queue queue);
sluice_status sluice_cheevd(char jobz, char uplo, int n, sluice_complex_float* a, int lda, float* w,
                            int* info, sluice_queue queue);
sluice_status sluice_zheevd(char jobz, char uplo, int n, sluice_complex_double* a, int lda,
                            double* w, int* info, sluice_queue queue);

/* As syevd and heevd, but on a GPU by Jacobi's method. */
sluice_status sluice_ssyevj(char jobz, char uplo, int n, float* a, int lda, float* w, int* info,
                            sluice_queue queue);
sluice_status sluice_dsyevj(char jobz, char uplo, int n, double* a, int lda, double* w, int* info,
                            sluice_queue queue);
sluice_status sluice_cheevj(char jobz, char uplo, int n, sluice_complex_float* a, int lda, float* w,
                            int* info, sluice_queue queue);
sluice_status sluice_zheevj(char jobz, char uplo, int n, sluice_complex_double* a, int lda,
                            double* w, int* info, sluice_queue queue);

/* a = u diag(s) v^H, on a GPU by Jacobi's method. It returns v, not v^H, and destroys a.
 * jobz is 'A' for all columns of u and v, 'S' for min(m, n) of them, and 'N' for none. */
sluice_status sluice_sgesvdj(char jobz, int m, int n, float* a, int lda, float* s, float* u,
                             int ldu, float* v, int ldv, int* info, sluice_queue queue);
sluice_status sluice_dgesvdj(char jobz, int m, int n, double* a, int lda, double* s, double* u,
                             int ldu, double* v, int ldv, int* info, sluice_queue queue);
sluice_status sluice_cgesvdj(char jobz, int m, int n, sluice_complex_float* a, int lda, float* s,
                             sluice_complex_float* u, int ldu, sluice_complex_float* v, int ldv,
                             int* info, sluice_queue queue);
sluice_status sluice_zgesvdj(char jobz, int m, int n, sluice_complex_double* a, int lda, double* s,
                             sluice_complex_double* u, int ldu, sluice_complex_double* v, int ldv,
                             int* info, sluice_queue queue);

/* Batches of `count` problems. A stride counts elements, and `info` has one value for each. */

sluice_status sluice_sgemm_strided_batched(char transa, char transb, int m, int n, int k,
                                           float alpha, const float* a, int lda, ptrdiff_t stride_a,
                                           const float* b, int ldb, ptrdiff_t stride_b, float beta,
                                           float* c, int ldc, ptrdiff_t stride_c, int count,
                                           sluice_queue queue);
sluice_status sluice_dgemm_strided_batched(char transa, char transb, int m, int n, int k,
                                           double alpha, const double* a, int lda,
                                           ptrdiff_t stride_a, const double* b, int ldb,
                                           ptrdiff_t stride_b, double beta, double* c, int ldc,
                                           ptrdiff_t stride_c, int count, sluice_queue queue);
sluice_status sluice_cgemm_strided_batched(char transa, char transb, int m, int n, int k,
                                           sluice_complex_float alpha,
                                           const sluice_complex_float* a, int lda,
                                           ptrdiff_t stride_a, const sluice_complex_float* b,
                                           int ldb, ptrdiff_t stride_b, sluice_complex_float beta,
                                           sluice_complex_float* c, int ldc, ptrdiff_t stride_c,
                                           int count, sluice_queue queue);
sluice_status sluice_zgemm_strided_batched(char transa, char transb, int m, int n, int k,
                                           sluice_complex_double alpha,
                                           const sluice_complex_double* a, int lda,
                                           ptrdiff_t stride_a, const sluice_complex_double* b,
                                           int ldb, ptrdiff_t stride_b, sluice_complex_double beta,
                                           sluice_complex_double* c, int ldc, ptrdiff_t stride_c,
                                           int count, sluice_queue queue);

sluice_status sluice_spotrf_strided_batched(char uplo, int n, float* a, int lda, ptrdiff_t stride_a,
                                            int* info, int count, sluice_queue queue);
sluice_status sluice_dpotrf_strided_batched(char uplo, int n, double* a, int lda,
                                            ptrdiff_t stride_a, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_cpotrf_strided_batched(char uplo, int n, sluice_complex_float* a, int lda,
                                            ptrdiff_t stride_a, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_zpotrf_strided_batched(char uplo, int n, sluice_complex_double* a, int lda,
                                            ptrdiff_t stride_a, int* info, int count,
                                            sluice_queue queue);

sluice_status sluice_spotrs_strided_batched(char uplo, int n, int nrhs, const float* a, int lda,
                                            ptrdiff_t stride_a, float* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_dpotrs_strided_batched(char uplo, int n, int nrhs, const double* a, int lda,
                                            ptrdiff_t stride_a, double* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_cpotrs_strided_batched(char uplo, int n, int nrhs,
                                            const sluice_complex_float* a, int lda,
                                            ptrdiff_t stride_a, sluice_complex_float* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_zpotrs_strided_batched(char uplo, int n, int nrhs,
                                            const sluice_complex_double* a, int lda,
                                            ptrdiff_t stride_a, sluice_complex_double* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);

sluice_status sluice_sgetrf_strided_batched(int m, int n, float* a, int lda, ptrdiff_t stride_a,
                                            int* ipiv, ptrdiff_t stride_ipiv, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_dgetrf_strided_batched(int m, int n, double* a, int lda, ptrdiff_t stride_a,
                                            int* ipiv, ptrdiff_t stride_ipiv, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_cgetrf_strided_batched(int m, int n, sluice_complex_float* a, int lda,
                                            ptrdiff_t stride_a, int* ipiv, ptrdiff_t stride_ipiv,
                                            int* info, int count, sluice_queue queue);
sluice_status sluice_zgetrf_strided_batched(int m, int n, sluice_complex_double* a, int lda,
                                            ptrdiff_t stride_a, int* ipiv, ptrdiff_t stride_ipiv,
                                            int* info, int count, sluice_queue queue);

sluice_status sluice_sgetrs_strided_batched(char trans, int n, int nrhs, const float* a, int lda,
                                            ptrdiff_t stride_a, const int* ipiv,
                                            ptrdiff_t stride_ipiv, float* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_dgetrs_strided_batched(char trans, int n, int nrhs, const double* a, int lda,
                                            ptrdiff_t stride_a, const int* ipiv,
                                            ptrdiff_t stride_ipiv, double* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_cgetrs_strided_batched(char trans, int n, int nrhs,
                                            const sluice_complex_float* a, int lda,
                                            ptrdiff_t stride_a, const int* ipiv,
                                            ptrdiff_t stride_ipiv, sluice_complex_float* b, int ldb,
                                            ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);
sluice_status sluice_zgetrs_strided_batched(char trans, int n, int nrhs,
                                            const sluice_complex_double* a, int lda,
                                            ptrdiff_t stride_a, const int* ipiv,
                                            ptrdiff_t stride_ipiv, sluice_complex_double* b,
                                            int ldb, ptrdiff_t stride_b, int* info, int count,
                                            sluice_queue queue);

sluice_status sluice_sgesv_strided_batched(int n, int nrhs, float* a, int lda, ptrdiff_t stride_a,
                                           int* ipiv, ptrdiff_t stride_ipiv, float* b, int ldb,
                                           ptrdiff_t stride_b, int* info, int count,
                                           sluice_queue queue);
sluice_status sluice_dgesv_strided_batched(int n, int nrhs, double* a, int lda, ptrdiff_t stride_a,
                                           int* ipiv, ptrdiff_t stride_ipiv, double* b, int ldb,
                                           ptrdiff_t stride_b, int* info, int count,
                                           sluice_queue queue);
sluice_status sluice_cgesv_strided_batched(int n, int nrhs, sluice_complex_float* a, int lda,
                                           ptrdiff_t stride_a, int* ipiv, ptrdiff_t stride_ipiv,
                                           sluice_complex_float* b, int ldb, ptrdiff_t stride_b,
                                           int* info, int count, sluice_queue queue);
sluice_status sluice_zgesv_strided_batched(int n, int nrhs, sluice_complex_double* a, int lda,
                                           ptrdiff_t stride_a, int* ipiv, ptrdiff_t stride_ipiv,
                                           sluice_complex_double* b, int ldb, ptrdiff_t stride_b,
                                           int* info, int count, sluice_queue queue);

sluice_status sluice_sgels_strided_batched(char trans, int m, int n, int nrhs, float* a, int lda,
                                           ptrdiff_t stride_a, float* b, int ldb,
                                           ptrdiff_t stride_b, int* info, int count,
                                           sluice_queue queue);
sluice_status sluice_dgels_strided_batched(char trans, int m, int n, int nrhs, double* a, int lda,
                                           ptrdiff_t stride_a, double* b, int ldb,
                                           ptrdiff_t stride_b, int* info, int count,
                                           sluice_queue queue);
sluice_status sluice_cgels_strided_batched(char trans, int m, int n, int nrhs,
                                           sluice_complex_float* a, int lda, ptrdiff_t stride_a,
                                           sluice_complex_float* b, int ldb, ptrdiff_t stride_b,
                                           int* info, int count, sluice_queue queue);
sluice_status sluice_zgels_strided_batched(char trans, int m, int n, int nrhs,
                                           sluice_complex_double* a, int lda, ptrdiff_t stride_a,
                                           sluice_complex_double* b, int ldb, ptrdiff_t stride_b,
                                           int* info, int count, sluice_queue queue);

sluice_status sluice_ssyev_strided_batched(char jobz, char uplo, int n, float* a, int lda,
                                           ptrdiff_t stride_a, float* w, ptrdiff_t stride_w,
                                           int* info, int count, sluice_queue queue);
sluice_status sluice_dsyev_strided_batched(char jobz, char uplo, int n, double* a, int lda,
                                           ptrdiff_t stride_a, double* w, ptrdiff_t stride_w,
                                           int* info, int count, sluice_queue queue);
sluice_status sluice_cheev_strided_batched(char jobz, char uplo, int n, sluice_complex_float* a,
                                           int lda, ptrdiff_t stride_a, float* w,
                                           ptrdiff_t stride_w, int* info, int count,
                                           sluice_queue queue);
sluice_status sluice_zheev_strided_batched(char jobz, char uplo, int n, sluice_complex_double* a,
                                           int lda, ptrdiff_t stride_a, double* w,
                                           ptrdiff_t stride_w, int* info, int count,
                                           sluice_queue queue);

#ifdef __cplusplus
}
#endif

#endif
