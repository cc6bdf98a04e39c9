// The queues of linalg.h for C++11 and later. The pointers' type chooses the precision: float,
// double, or std::complex of either. The complex names, such as heevd, take real types too.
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

namespace queue_detail {

// <complex> is not included, so that its names stay out of programs that do not ask for them.
template <class T>
struct Element;
template <>
struct Element<float> {
  using Real = float;
  static constexpr size_t kPrecision = 0;
};
template <>
struct Element<double> {
  using Real = double;
  static constexpr size_t kPrecision = 1;
};
template <template <class> class Complex, class Part>
struct Element<Complex<Part>> {
  static_assert(sizeof(Complex<Part>) == 2 * sizeof(Part), "this is not a complex number");
  using Real = Part;
  static constexpr size_t kPrecision = 2 + Element<Part>::kPrecision;
};

/// A complex number, or a pointer to one, as the C interface's type. The layouts are the same.
template <class To, class From>
To as(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the types differ in size");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(From));
  return to;
}

}  // namespace queue_detail

/// Owns a queue. Every function throws Failure where the C interface returns one.
class Queue {
  /// T, but not a place to deduce it from, so that `1` will do for `1.0f`.
  template <class T>
  using Scalar = typename std::remove_cv<T>::type;
  template <class T>
  using Real = typename queue_detail::Element<T>::Real;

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
    enqueue(
        pick<T>(sluice_scopy_matrix, sluice_dcopy_matrix, sluice_ccopy_matrix, sluice_zcopy_matrix),
        m, n, a, lda, b, ldb);
  }

  template <class T>
  void gemm(char transa, char transb, int m, int n, int k, Scalar<T> alpha, const T* a, int lda,
            const T* b, int ldb, Scalar<T> beta, T* c, int ldc) {
    enqueue(pick<T>(sluice_sgemm, sluice_dgemm, sluice_cgemm, sluice_zgemm), transa, transb, m, n,
            k, alpha, a, lda, b, ldb, beta, c, ldc);
  }

  template <class T>
  void gemv(char trans, int m, int n, Scalar<T> alpha, const T* a, int lda, const T* x, int incx,
            Scalar<T> beta, T* y, int incy) {
    enqueue(pick<T>(sluice_sgemv, sluice_dgemv, sluice_cgemv, sluice_zgemv), trans, m, n, alpha, a,
            lda, x, incx, beta, y, incy);
  }

  template <class T>
  void axpy(int n, Scalar<T> alpha, const T* x, int incx, T* y, int incy) {
    enqueue(pick<T>(sluice_saxpy, sluice_daxpy, sluice_caxpy, sluice_zaxpy), n, alpha, x, incx, y,
            incy);
  }

  template <class T>
  void dotu(int n, const T* x, int incx, const T* y, int incy, T* result) {
    enqueue(pick<T>(sluice_sdot, sluice_ddot, sluice_cdotu, sluice_zdotu), n, x, incx, y, incy,
            result);
  }

  template <class T>
  void dot(int n, const T* x, int incx, const T* y, int incy, T* result) {
    enqueue(pick<T>(sluice_sdot, sluice_ddot), n, x, incx, y, incy, result);
  }

  template <class T>
  void dotc(int n, const T* x, int incx, const T* y, int incy, T* result) {
    enqueue(pick<T>(sluice_sdot, sluice_ddot, sluice_cdotc, sluice_zdotc), n, x, incx, y, incy,
            result);
  }

  template <class T>
  void nrm2(int n, const T* x, int incx, Real<T>* result) {
    enqueue(pick<T>(sluice_snrm2, sluice_dnrm2, sluice_scnrm2, sluice_dznrm2), n, x, incx, result);
  }

  template <class T>
  void trsm(char side, char uplo, char transa, char diag, int m, int n, Scalar<T> alpha, const T* a,
            int lda, T* b, int ldb) {
    enqueue(pick<T>(sluice_strsm, sluice_dtrsm, sluice_ctrsm, sluice_ztrsm), side, uplo, transa,
            diag, m, n, alpha, a, lda, b, ldb);
  }

  template <class T>
  void syrk(char uplo, char trans, int n, int k, Scalar<T> alpha, const T* a, int lda,
            Scalar<T> beta, T* c, int ldc) {
    enqueue(pick<T>(sluice_ssyrk, sluice_dsyrk, sluice_csyrk, sluice_zsyrk), uplo, trans, n, k,
            alpha, a, lda, beta, c, ldc);
  }

  template <class T>
  void herk(char uplo, char trans, int n, int k, Real<T> alpha, const T* a, int lda, Real<T> beta,
            T* c, int ldc) {
    enqueue(pick<T>(sluice_ssyrk, sluice_dsyrk, sluice_cherk, sluice_zherk), uplo, trans, n, k,
            alpha, a, lda, beta, c, ldc);
  }

  template <class T>
  void potrf(char uplo, int n, T* a, int lda, int* info = nullptr) {
    enqueue(pick<T>(sluice_spotrf, sluice_dpotrf, sluice_cpotrf, sluice_zpotrf), uplo, n, a, lda,
            info);
  }

  template <class T>
  void potrs(char uplo, int n, int nrhs, const T* a, int lda, T* b, int ldb, int* info = nullptr) {
    enqueue(pick<T>(sluice_spotrs, sluice_dpotrs, sluice_cpotrs, sluice_zpotrs), uplo, n, nrhs, a,
            lda, b, ldb, info);
  }

  template <class T>
  void posv(char uplo, int n, int nrhs, T* a, int lda, T* b, int ldb, int* info = nullptr) {
    enqueue(pick<T>(sluice_sposv, sluice_dposv, sluice_cposv, sluice_zposv), uplo, n, nrhs, a, lda,
            b, ldb, info);
  }

  template <class T>
  void getrf(int m, int n, T* a, int lda, int* ipiv, int* info = nullptr) {
    enqueue(pick<T>(sluice_sgetrf, sluice_dgetrf, sluice_cgetrf, sluice_zgetrf), m, n, a, lda, ipiv,
            info);
  }

  template <class T>
  void getrs(char trans, int n, int nrhs, const T* a, int lda, const int* ipiv, T* b, int ldb,
             int* info = nullptr) {
    enqueue(pick<T>(sluice_sgetrs, sluice_dgetrs, sluice_cgetrs, sluice_zgetrs), trans, n, nrhs, a,
            lda, ipiv, b, ldb, info);
  }

  template <class T>
  void gesv(int n, int nrhs, T* a, int lda, int* ipiv, T* b, int ldb, int* info = nullptr) {
    enqueue(pick<T>(sluice_sgesv, sluice_dgesv, sluice_cgesv, sluice_zgesv), n, nrhs, a, lda, ipiv,
            b, ldb, info);
  }

  template <class T>
  void getri(int n, T* a, int lda, const int* ipiv, int* info = nullptr) {
    enqueue(pick<T>(sluice_sgetri, sluice_dgetri, sluice_cgetri, sluice_zgetri), n, a, lda, ipiv,
            info);
  }

  template <class T>
  void geqrf(int m, int n, T* a, int lda, T* tau, int* info = nullptr) {
    enqueue(pick<T>(sluice_sgeqrf, sluice_dgeqrf, sluice_cgeqrf, sluice_zgeqrf), m, n, a, lda, tau,
            info);
  }

  template <class T>
  void unmqr(char side, char trans, int m, int n, int k, const T* a, int lda, const T* tau, T* c,
             int ldc, int* info = nullptr) {
    enqueue(pick<T>(sluice_sormqr, sluice_dormqr, sluice_cunmqr, sluice_zunmqr), side, trans, m, n,
            k, a, lda, tau, c, ldc, info);
  }

  template <class T>
  void ormqr(char side, char trans, int m, int n, int k, const T* a, int lda, const T* tau, T* c,
             int ldc, int* info = nullptr) {
    enqueue(pick<T>(sluice_sormqr, sluice_dormqr), side, trans, m, n, k, a, lda, tau, c, ldc, info);
  }

  template <class T>
  void gels(char trans, int m, int n, int nrhs, T* a, int lda, T* b, int ldb, int* info = nullptr) {
    enqueue(pick<T>(sluice_sgels, sluice_dgels, sluice_cgels, sluice_zgels), trans, m, n, nrhs, a,
            lda, b, ldb, info);
  }

  template <class T>
  void heevd(char jobz, char uplo, int n, T* a, int lda, Real<T>* w, int* info = nullptr) {
    enqueue(pick<T>(sluice_ssyevd, sluice_dsyevd, sluice_cheevd, sluice_zheevd), jobz, uplo, n, a,
            lda, w, info);
  }

  template <class T>
  void syevd(char jobz, char uplo, int n, T* a, int lda, T* w, int* info = nullptr) {
    enqueue(pick<T>(sluice_ssyevd, sluice_dsyevd), jobz, uplo, n, a, lda, w, info);
  }

  template <class T>
  void heevj(char jobz, char uplo, int n, T* a, int lda, Real<T>* w, int* info = nullptr) {
    enqueue(pick<T>(sluice_ssyevj, sluice_dsyevj, sluice_cheevj, sluice_zheevj), jobz, uplo, n, a,
            lda, w, info);
  }

  template <class T>
  void syevj(char jobz, char uplo, int n, T* a, int lda, T* w, int* info = nullptr) {
    enqueue(pick<T>(sluice_ssyevj, sluice_dsyevj), jobz, uplo, n, a, lda, w, info);
  }

  template <class T>
  void gesvdj(char jobz, int m, int n, T* a, int lda, Real<T>* s, T* u, int ldu, T* v, int ldv,
              int* info = nullptr) {
    enqueue(pick<T>(sluice_sgesvdj, sluice_dgesvdj, sluice_cgesvdj, sluice_zgesvdj), jobz, m, n, a,
            lda, s, u, ldu, v, ldv, info);
  }

  template <class T>
  void gemm_strided_batched(char transa, char transb, int m, int n, int k, Scalar<T> alpha,
                            const T* a, int lda, ptrdiff_t stride_a, const T* b, int ldb,
                            ptrdiff_t stride_b, Scalar<T> beta, T* c, int ldc, ptrdiff_t stride_c,
                            int count) {
    enqueue(pick<T>(sluice_sgemm_strided_batched, sluice_dgemm_strided_batched,
                    sluice_cgemm_strided_batched, sluice_zgemm_strided_batched),
            transa, transb, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc,
            stride_c, count);
  }

  template <class T>
  void potrf_strided_batched(char uplo, int n, T* a, int lda, ptrdiff_t stride_a, int* info,
                             int count) {
    enqueue(pick<T>(sluice_spotrf_strided_batched, sluice_dpotrf_strided_batched,
                    sluice_cpotrf_strided_batched, sluice_zpotrf_strided_batched),
            uplo, n, a, lda, stride_a, info, count);
  }

  template <class T>
  void potrs_strided_batched(char uplo, int n, int nrhs, const T* a, int lda, ptrdiff_t stride_a,
                             T* b, int ldb, ptrdiff_t stride_b, int* info, int count) {
    enqueue(pick<T>(sluice_spotrs_strided_batched, sluice_dpotrs_strided_batched,
                    sluice_cpotrs_strided_batched, sluice_zpotrs_strided_batched),
            uplo, n, nrhs, a, lda, stride_a, b, ldb, stride_b, info, count);
  }

  template <class T>
  void getrf_strided_batched(int m, int n, T* a, int lda, ptrdiff_t stride_a, int* ipiv,
                             ptrdiff_t stride_ipiv, int* info, int count) {
    enqueue(pick<T>(sluice_sgetrf_strided_batched, sluice_dgetrf_strided_batched,
                    sluice_cgetrf_strided_batched, sluice_zgetrf_strided_batched),
            m, n, a, lda, stride_a, ipiv, stride_ipiv, info, count);
  }

  template <class T>
  void getrs_strided_batched(char trans, int n, int nrhs, const T* a, int lda, ptrdiff_t stride_a,
                             const int* ipiv, ptrdiff_t stride_ipiv, T* b, int ldb,
                             ptrdiff_t stride_b, int* info, int count) {
    enqueue(pick<T>(sluice_sgetrs_strided_batched, sluice_dgetrs_strided_batched,
                    sluice_cgetrs_strided_batched, sluice_zgetrs_strided_batched),
            trans, n, nrhs, a, lda, stride_a, ipiv, stride_ipiv, b, ldb, stride_b, info, count);
  }

  template <class T>
  void gesv_strided_batched(int n, int nrhs, T* a, int lda, ptrdiff_t stride_a, int* ipiv,
                            ptrdiff_t stride_ipiv, T* b, int ldb, ptrdiff_t stride_b, int* info,
                            int count) {
    enqueue(pick<T>(sluice_sgesv_strided_batched, sluice_dgesv_strided_batched,
                    sluice_cgesv_strided_batched, sluice_zgesv_strided_batched),
            n, nrhs, a, lda, stride_a, ipiv, stride_ipiv, b, ldb, stride_b, info, count);
  }

  template <class T>
  void gels_strided_batched(char trans, int m, int n, int nrhs, T* a, int lda, ptrdiff_t stride_a,
                            T* b, int ldb, ptrdiff_t stride_b, int* info, int count) {
    enqueue(pick<T>(sluice_sgels_strided_batched, sluice_dgels_strided_batched,
                    sluice_cgels_strided_batched, sluice_zgels_strided_batched),
            trans, m, n, nrhs, a, lda, stride_a, b, ldb, stride_b, info, count);
  }

  template <class T>
  void heev_strided_batched(char jobz, char uplo, int n, T* a, int lda, ptrdiff_t stride_a,
                            Real<T>* w, ptrdiff_t stride_w, int* info, int count) {
    enqueue(pick<T>(sluice_ssyev_strided_batched, sluice_dsyev_strided_batched,
                    sluice_cheev_strided_batched, sluice_zheev_strided_batched),
            jobz, uplo, n, a, lda, stride_a, w, stride_w, info, count);
  }

  template <class T>
  void syev_strided_batched(char jobz, char uplo, int n, T* a, int lda, ptrdiff_t stride_a, T* w,
                            ptrdiff_t stride_w, int* info, int count) {
    enqueue(pick<T>(sluice_ssyev_strided_batched, sluice_dsyev_strided_batched), jobz, uplo, n, a,
            lda, stride_a, w, stride_w, info, count);
  }

 private:
  Queue() = default;

  static void check(sluice_status status) {
    if (status != SLUICE_SUCCESS) throw Failure(status);
  }

  template <class T, class... Functions>
  static typename std::tuple_element<queue_detail::Element<T>::kPrecision,
                                     std::tuple<Functions...>>::type
  pick(Functions... functions) {
    return std::get<queue_detail::Element<T>::kPrecision>(std::make_tuple(functions...));
  }

  template <class... Parameters, class... Arguments>
  void enqueue(sluice_status (*routine)(Parameters...), Arguments... arguments) {
    invoke(routine, arguments..., queue_);
  }

  template <class... Parameters, class... Arguments>
  static void invoke(sluice_status (*routine)(Parameters...), Arguments... arguments) {
    check(routine(queue_detail::as<Parameters>(arguments)...));
  }

  sluice_queue queue_ = nullptr;
};

}  // namespace v1
}  // namespace sluice

#endif
