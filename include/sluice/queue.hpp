// The queues of linalg.h for C++11 and later. The pointers' type chooses the precision.
#ifndef SLUICE_QUEUE_HPP
#define SLUICE_QUEUE_HPP

#include <cstdio>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "linalg.h"

namespace sluice {
inline namespace v1 {

/// What a function of the C interface has returned, with the text of sluice_last_error.
class Failure : public std::runtime_error {
 public:
  explicit Failure(sluice_status status)
      : std::runtime_error(sluice_last_error()), status_(status) {}

  sluice_status status() const noexcept { return status_; }

 private:
  sluice_status status_;
};

/// Owns a queue. Every function throws Failure where the C interface returns one.
class Queue {
  /// T, but not a place to deduce it from, so that `1` will do for `1.0f`.
  template <class T>
  using Scalar = typename std::remove_cv<T>::type;

 public:
  explicit Queue(int device) { check(sluice_queue_create(device, &queue_)); }

  static Queue from_interop(void* interop) {
    Queue made;
    check(sluice_queue_create_from_interop(interop, &made.queue_));
    return made;
  }

  Queue(Queue&& other) noexcept { std::swap(queue_, other.queue_); }
  Queue& operator=(Queue&& other) noexcept {
    Queue previous(std::move(other));
    std::swap(queue_, previous.queue_);
    return *this;
  }

  /// Waits for the queue. A failure that `synchronize` has not thrown is printed.
  ~Queue() {
    if (sluice_queue_destroy(queue_) != SLUICE_SUCCESS) {
      std::fprintf(stderr, "sluice: warning: %s\n", sluice_last_error());
    }
  }

  sluice_queue get() const noexcept { return queue_; }

  void synchronize() { check(sluice_queue_synchronize(queue_)); }
  void wait(const Queue& other) { check(sluice_queue_wait(queue_, other.queue_)); }
  void after_stream() { check(sluice_queue_after_stream(queue_)); }
  void before_stream() { check(sluice_queue_before_stream(queue_)); }

  void call(sluice_blocking_function function, void* data) {
    check(sluice_call(function, data, queue_));
  }

  void memcpy(void* to, const void* from, size_t bytes) {
    check(sluice_memcpy(to, from, bytes, queue_));
  }

  template <class T>
  void copy_matrix(int m, int n, const T* a, int lda, T* b, int ldb) {
    check(pick<T>(sluice_scopy_matrix, sluice_dcopy_matrix)(m, n, a, lda, b, ldb, queue_));
  }

  template <class T>
  void gemm(char transa, char transb, int m, int n, int k, Scalar<T> alpha, const T* a, int lda,
            const T* b, int ldb, Scalar<T> beta, T* c, int ldc) {
    check(pick<T>(sluice_sgemm, sluice_dgemm)(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta,
                                              c, ldc, queue_));
  }

  template <class T>
  void gemv(char trans, int m, int n, Scalar<T> alpha, const T* a, int lda, const T* x, int incx,
            Scalar<T> beta, T* y, int incy) {
    check(pick<T>(sluice_sgemv, sluice_dgemv)(trans, m, n, alpha, a, lda, x, incx, beta, y, incy,
                                              queue_));
  }

  template <class T>
  void axpy(int n, Scalar<T> alpha, const T* x, int incx, T* y, int incy) {
    check(pick<T>(sluice_saxpy, sluice_daxpy)(n, alpha, x, incx, y, incy, queue_));
  }

  template <class T>
  void dot(int n, const T* x, int incx, const T* y, int incy, T* result) {
    check(pick<T>(sluice_sdot, sluice_ddot)(n, x, incx, y, incy, result, queue_));
  }

  template <class T>
  void nrm2(int n, const T* x, int incx, T* result) {
    check(pick<T>(sluice_snrm2, sluice_dnrm2)(n, x, incx, result, queue_));
  }

  template <class T>
  void trsm(char side, char uplo, char transa, char diag, int m, int n, Scalar<T> alpha, const T* a,
            int lda, T* b, int ldb) {
    check(pick<T>(sluice_strsm, sluice_dtrsm)(side, uplo, transa, diag, m, n, alpha, a, lda, b, ldb,
                                              queue_));
  }

  template <class T>
  void syrk(char uplo, char trans, int n, int k, Scalar<T> alpha, const T* a, int lda,
            Scalar<T> beta, T* c, int ldc) {
    check(pick<T>(sluice_ssyrk, sluice_dsyrk)(uplo, trans, n, k, alpha, a, lda, beta, c, ldc,
                                              queue_));
  }

  template <class T>
  void potrf(char uplo, int n, T* a, int lda, int* info = nullptr) {
    check(pick<T>(sluice_spotrf, sluice_dpotrf)(uplo, n, a, lda, info, queue_));
  }

  template <class T>
  void potrs(char uplo, int n, int nrhs, const T* a, int lda, T* b, int ldb, int* info = nullptr) {
    check(pick<T>(sluice_spotrs, sluice_dpotrs)(uplo, n, nrhs, a, lda, b, ldb, info, queue_));
  }

  template <class T>
  void getrf(int m, int n, T* a, int lda, int* ipiv, int* info = nullptr) {
    check(pick<T>(sluice_sgetrf, sluice_dgetrf)(m, n, a, lda, ipiv, info, queue_));
  }

  template <class T>
  void getrs(char trans, int n, int nrhs, const T* a, int lda, const int* ipiv, T* b, int ldb,
             int* info = nullptr) {
    check(
        pick<T>(sluice_sgetrs, sluice_dgetrs)(trans, n, nrhs, a, lda, ipiv, b, ldb, info, queue_));
  }

  template <class T>
  void geqrf(int m, int n, T* a, int lda, T* tau, int* info = nullptr) {
    check(pick<T>(sluice_sgeqrf, sluice_dgeqrf)(m, n, a, lda, tau, info, queue_));
  }

  template <class T>
  void ormqr(char side, char trans, int m, int n, int k, const T* a, int lda, const T* tau, T* c,
             int ldc, int* info = nullptr) {
    check(pick<T>(sluice_sormqr, sluice_dormqr)(side, trans, m, n, k, a, lda, tau, c, ldc, info,
                                                queue_));
  }

  template <class T>
  void gels(char trans, int m, int n, int nrhs, T* a, int lda, T* b, int ldb, int* info = nullptr) {
    check(pick<T>(sluice_sgels, sluice_dgels)(trans, m, n, nrhs, a, lda, b, ldb, info, queue_));
  }

  template <class T>
  void syevd(char jobz, char uplo, int n, T* a, int lda, T* w, int* info = nullptr) {
    check(pick<T>(sluice_ssyevd, sluice_dsyevd)(jobz, uplo, n, a, lda, w, info, queue_));
  }

  template <class T>
  void syevj(char jobz, char uplo, int n, T* a, int lda, T* w, int* info = nullptr) {
    check(pick<T>(sluice_ssyevj, sluice_dsyevj)(jobz, uplo, n, a, lda, w, info, queue_));
  }

  template <class T>
  void gesvdj(char jobz, int m, int n, T* a, int lda, T* s, T* u, int ldu, T* v, int ldv,
              int* info = nullptr) {
    check(pick<T>(sluice_sgesvdj, sluice_dgesvdj)(jobz, m, n, a, lda, s, u, ldu, v, ldv, info,
                                                  queue_));
  }

  template <class T>
  void gemm_strided_batched(char transa, char transb, int m, int n, int k, Scalar<T> alpha,
                            const T* a, int lda, ptrdiff_t stride_a, const T* b, int ldb,
                            ptrdiff_t stride_b, Scalar<T> beta, T* c, int ldc, ptrdiff_t stride_c,
                            int count) {
    check(pick<T>(sluice_sgemm_strided_batched, sluice_dgemm_strided_batched)(
        transa, transb, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,
        count, queue_));
  }

  template <class T>
  void potrf_strided_batched(char uplo, int n, T* a, int lda, ptrdiff_t stride_a, int* info,
                             int count) {
    check(pick<T>(sluice_spotrf_strided_batched, sluice_dpotrf_strided_batched)(
        uplo, n, a, lda, stride_a, info, count, queue_));
  }

  template <class T>
  void gels_strided_batched(char trans, int m, int n, int nrhs, T* a, int lda, ptrdiff_t stride_a,
                            T* b, int ldb, ptrdiff_t stride_b, int* info, int count) {
    check(pick<T>(sluice_sgels_strided_batched, sluice_dgels_strided_batched)(
        trans, m, n, nrhs, a, lda, stride_a, b, ldb, stride_b, info, count, queue_));
  }

  template <class T>
  void syev_strided_batched(char jobz, char uplo, int n, T* a, int lda, ptrdiff_t stride_a, T* w,
                            ptrdiff_t stride_w, int* info, int count) {
    check(pick<T>(sluice_ssyev_strided_batched, sluice_dsyev_strided_batched)(
        jobz, uplo, n, a, lda, stride_a, w, stride_w, info, count, queue_));
  }

 private:
  Queue() = default;

  static void check(sluice_status status) {
    if (status != SLUICE_SUCCESS) throw Failure(status);
  }

  template <class T, class Single, class Double>
  static typename std::conditional<std::is_same<T, float>::value, Single, Double>::type pick(
      Single for_float, Double for_double) {
    return std::get<std::is_same<T, float>::value ? 0 : 1>(std::make_pair(for_float, for_double));
  }

  sluice_queue queue_ = nullptr;
};

}  // namespace v1
}  // namespace sluice

#endif
