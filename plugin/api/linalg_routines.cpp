// The routines and copies of include/sluice/linalg.h.
#include "api/public_call.h"
#include "api/queue_handle.h"
#include "linalg/routines.h"

using namespace sluice::linalg;  // NOLINT(google-build-using-namespace)
using namespace sluice;          // NOLINT(google-build-using-namespace)

namespace {

/// Not a template, so that each routine costs only the list of its arguments.
[[gnu::noinline]] sluice_status enqueue_words(sluice_queue queue, const Request& request,
                                              std::span<const Word> words) noexcept {
  return public_call(request.name, [&] { QueueHandle::find(queue)->queue->add(request, words); });
}

template <class... Arguments>
sluice_status enqueue(sluice_queue queue, const Request& request, Arguments... arguments) noexcept {
  return enqueue_words(queue, request, std::array{word_of(arguments)...});
}

sluice_status copy_matrix(const char* name, Precision precision, int m, int n, const void* a,
                          int lda, void* b, int ldb, sluice_queue queue) noexcept {
  return public_call(name, [&] {
    const std::array words{word_of(m),   word_of(n), word_of(a),
                           word_of(lda), word_of(b), word_of(ldb)};
    QueueHandle::find(queue)->queue->add(read_matrix_copy(name, precision, words));
  });
}

}  // namespace

sluice_status sluice_memcpy(void* to, const void* from, size_t bytes, sluice_queue queue) {
  const char* const name = __func__;
  return public_call(name, [&] {
    require_argument(bytes == 0 || to != nullptr, "to is null");
    require_argument(bytes == 0 || from != nullptr, "from is null");
    QueueHandle::find(queue)->queue->add(
        Copy{.name = name, .to = to, .from = from, .shape = {.bytes = bytes}});
  });
}

// A scalar goes by its address, since a complex one may not fit in a word.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_DEFINE_ROUTINES(p, T, Real, norm_prefix, dot_name, ormqr_name, sy_or_he)            \
  sluice_status sluice_##p##copy_matrix(int m, int n, const T* a, int lda, T* b, int ldb,          \
                                        sluice_queue queue) {                                      \
    return copy_matrix(__func__, Precision::p, m, n, a, lda, b, ldb, queue);                       \
  }                                                                                                \
  sluice_status sluice_##p##gemm(char transa, char transb, int m, int n, int k, T alpha,           \
                                 const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc,  \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::gemm, Precision::p, nullptr}, transa, transb, m, n,  \
                   k, &alpha, a, lda, b, ldb, &beta, c, ldc);                                      \
  }                                                                                                \
  sluice_status sluice_##p##gemv(char trans, int m, int n, T alpha, const T* a, int lda,           \
                                 const T* x, int incx, T beta, T* y, int incy,                     \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::gemv, Precision::p, nullptr}, trans, m, n, &alpha,   \
                   a, lda, x, incx, &beta, y, incy);                                               \
  }                                                                                                \
  sluice_status sluice_##p##axpy(int n, T alpha, const T* x, int incx, T* y, int incy,             \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::axpy, Precision::p, nullptr}, n, &alpha, x, incx, y, \
                   incy);                                                                          \
  }                                                                                                \
  sluice_status sluice_##p##dot_name(int n, const T* x, int incx, const T* y, int incy, T* result, \
                                     sluice_queue queue) {                                         \
    return enqueue(queue, {__func__, Routine::dot, Precision::p, result}, n, x, incx, y, incy);    \
  }                                                                                                \
  sluice_status sluice_##norm_prefix##nrm2(int n, const T* x, int incx, Real* result,              \
                                           sluice_queue queue) {                                   \
    return enqueue(queue, {__func__, Routine::nrm2, Precision::p, result}, n, x, incx);            \
  }                                                                                                \
  sluice_status sluice_##p##trsm(char side, char uplo, char transa, char diag, int m, int n,       \
                                 T alpha, const T* a, int lda, T* b, int ldb,                      \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::trsm, Precision::p, nullptr}, side, uplo, transa,    \
                   diag, m, n, &alpha, a, lda, b, ldb);                                            \
  }                                                                                                \
  sluice_status sluice_##p##syrk(char uplo, char trans, int n, int k, T alpha, const T* a,         \
                                 int lda, T beta, T* c, int ldc, sluice_queue queue) {             \
    return enqueue(queue, {__func__, Routine::syrk, Precision::p, nullptr}, uplo, trans, n, k,     \
                   &alpha, a, lda, &beta, c, ldc);                                                 \
  }                                                                                                \
  sluice_status sluice_##p##potrf(char uplo, int n, T* a, int lda, int* info,                      \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::potrf, Precision::p, info}, uplo, n, a, lda);        \
  }                                                                                                \
  sluice_status sluice_##p##potrs(char uplo, int n, int nrhs, const T* a, int lda, T* b, int ldb,  \
                                  int* info, sluice_queue queue) {                                 \
    return enqueue(queue, {__func__, Routine::potrs, Precision::p, info}, uplo, n, nrhs, a, lda,   \
                   b, ldb);                                                                        \
  }                                                                                                \
  sluice_status sluice_##p##posv(char uplo, int n, int nrhs, T* a, int lda, T* b, int ldb,         \
                                 int* info, sluice_queue queue) {                                  \
    return enqueue(queue, {__func__, Routine::posv, Precision::p, info}, uplo, n, nrhs, a, lda, b, \
                   ldb);                                                                           \
  }                                                                                                \
  sluice_status sluice_##p##getrf(int m, int n, T* a, int lda, int* ipiv, int* info,               \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::getrf, Precision::p, info}, m, n, a, lda, ipiv);     \
  }                                                                                                \
  sluice_status sluice_##p##getrs(char trans, int n, int nrhs, const T* a, int lda,                \
                                  const int* ipiv, T* b, int ldb, int* info, sluice_queue queue) { \
    return enqueue(queue, {__func__, Routine::getrs, Precision::p, info}, trans, n, nrhs, a, lda,  \
                   ipiv, b, ldb);                                                                  \
  }                                                                                                \
  sluice_status sluice_##p##gesv(int n, int nrhs, T* a, int lda, int* ipiv, T* b, int ldb,         \
                                 int* info, sluice_queue queue) {                                  \
    return enqueue(queue, {__func__, Routine::gesv, Precision::p, info}, n, nrhs, a, lda, ipiv, b, \
                   ldb);                                                                           \
  }                                                                                                \
  sluice_status sluice_##p##getri(int n, T* a, int lda, const int* ipiv, int* info,                \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::getri, Precision::p, info}, n, a, lda, ipiv);        \
  }                                                                                                \
  sluice_status sluice_##p##geqrf(int m, int n, T* a, int lda, T* tau, int* info,                  \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::geqrf, Precision::p, info}, m, n, a, lda, tau);      \
  }                                                                                                \
  sluice_status sluice_##p##ormqr_name(char side, char trans, int m, int n, int k, const T* a,     \
                                       int lda, const T* tau, T* c, int ldc, int* info,            \
                                       sluice_queue queue) {                                       \
    return enqueue(queue, {__func__, Routine::ormqr, Precision::p, info}, side, trans, m, n, k, a, \
                   lda, tau, c, ldc);                                                              \
  }                                                                                                \
  sluice_status sluice_##p##gels(char trans, int m, int n, int nrhs, T* a, int lda, T* b, int ldb, \
                                 int* info, sluice_queue queue) {                                  \
    return enqueue(queue, {__func__, Routine::gels, Precision::p, info}, trans, m, n, nrhs, a,     \
                   lda, b, ldb);                                                                   \
  }                                                                                                \
  sluice_status sluice_##p##sy_or_he##evd(char jobz, char uplo, int n, T* a, int lda, Real* w,     \
                                          int* info, sluice_queue queue) {                         \
    return enqueue(queue, {__func__, Routine::syevd, Precision::p, info}, jobz, uplo, n, a, lda,   \
                   w);                                                                             \
  }                                                                                                \
  sluice_status sluice_##p##sy_or_he##evj(char jobz, char uplo, int n, T* a, int lda, Real* w,     \
                                          int* info, sluice_queue queue) {                         \
    return enqueue(queue, {__func__, Routine::syevj, Precision::p, info}, jobz, uplo, n, a, lda,   \
                   w);                                                                             \
  }                                                                                                \
  sluice_status sluice_##p##gesvdj(char jobz, int m, int n, T* a, int lda, Real* s, T* u, int ldu, \
                                   T* v, int ldv, int* info, sluice_queue queue) {                 \
    return enqueue(queue, {__func__, Routine::gesvdj, Precision::p, info}, jobz, m, n, a, lda, s,  \
                   u, ldu, v, ldv);                                                                \
  }                                                                                                \
  sluice_status sluice_##p##gemm_strided_batched(                                                  \
      char transa, char transb, int m, int n, int k, T alpha, const T* a, int lda,                 \
      ptrdiff_t stride_a, const T* b, int ldb, ptrdiff_t stride_b, T beta, T* c, int ldc,          \
      ptrdiff_t stride_c, int count, sluice_queue queue) {                                         \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::gemm, Precision::p, nullptr,                                \
                    Repetition{count, {stride_a, stride_b, stride_c}}},                            \
                   transa, transb, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);                \
  }                                                                                                \
  sluice_status sluice_##p##potrf_strided_batched(char uplo, int n, T* a, int lda,                 \
                                                  ptrdiff_t stride_a, int* info, int count,        \
                                                  sluice_queue queue) {                            \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::potrf, Precision::p, info, Repetition{count, {stride_a}}},  \
                   uplo, n, a, lda);                                                               \
  }                                                                                                \
  sluice_status sluice_##p##potrs_strided_batched(                                                 \
      char uplo, int n, int nrhs, const T* a, int lda, ptrdiff_t stride_a, T* b, int ldb,          \
      ptrdiff_t stride_b, int* info, int count, sluice_queue queue) {                              \
    return enqueue(                                                                                \
        queue,                                                                                     \
        {__func__, Routine::potrs, Precision::p, info, Repetition{count, {stride_a, stride_b}}},   \
        uplo, n, nrhs, a, lda, b, ldb);                                                            \
  }                                                                                                \
  sluice_status sluice_##p##getrf_strided_batched(int m, int n, T* a, int lda, ptrdiff_t stride_a, \
                                                  int* ipiv, ptrdiff_t stride_ipiv, int* info,     \
                                                  int count, sluice_queue queue) {                 \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::getrf, Precision::p, info,                                  \
                    Repetition{count, {stride_a, stride_ipiv}}},                                   \
                   m, n, a, lda, ipiv);                                                            \
  }                                                                                                \
  sluice_status sluice_##p##getrs_strided_batched(                                                 \
      char trans, int n, int nrhs, const T* a, int lda, ptrdiff_t stride_a, const int* ipiv,       \
      ptrdiff_t stride_ipiv, T* b, int ldb, ptrdiff_t stride_b, int* info, int count,              \
      sluice_queue queue) {                                                                        \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::getrs, Precision::p, info,                                  \
                    Repetition{count, {stride_a, stride_ipiv, stride_b}}},                         \
                   trans, n, nrhs, a, lda, ipiv, b, ldb);                                          \
  }                                                                                                \
  sluice_status sluice_##p##gesv_strided_batched(                                                  \
      int n, int nrhs, T* a, int lda, ptrdiff_t stride_a, int* ipiv, ptrdiff_t stride_ipiv, T* b,  \
      int ldb, ptrdiff_t stride_b, int* info, int count, sluice_queue queue) {                     \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::gesv, Precision::p, info,                                   \
                    Repetition{count, {stride_a, stride_ipiv, stride_b}}},                         \
                   n, nrhs, a, lda, ipiv, b, ldb);                                                 \
  }                                                                                                \
  sluice_status sluice_##p##gels_strided_batched(                                                  \
      char trans, int m, int n, int nrhs, T* a, int lda, ptrdiff_t stride_a, T* b, int ldb,        \
      ptrdiff_t stride_b, int* info, int count, sluice_queue queue) {                              \
    return enqueue(                                                                                \
        queue,                                                                                     \
        {__func__, Routine::gels, Precision::p, info, Repetition{count, {stride_a, stride_b}}},    \
        trans, m, n, nrhs, a, lda, b, ldb);                                                        \
  }                                                                                                \
  sluice_status sluice_##p##sy_or_he##ev_strided_batched(                                          \
      char jobz, char uplo, int n, T* a, int lda, ptrdiff_t stride_a, Real* w, ptrdiff_t stride_w, \
      int* info, int count, sluice_queue queue) {                                                  \
    return enqueue(                                                                                \
        queue,                                                                                     \
        {__func__, Routine::syevd, Precision::p, info, Repetition{count, {stride_a, stride_w}}},   \
        jobz, uplo, n, a, lda, w);                                                                 \
  }

#define SLUICE_DEFINE_COMPLEX_ROUTINES(p, T, Real, norm_prefix)                                  \
  SLUICE_DEFINE_ROUTINES(p, T, Real, norm_prefix, dotu, unmqr, he)                               \
  sluice_status sluice_##p##dotc(int n, const T* x, int incx, const T* y, int incy, T* result,   \
                                 sluice_queue queue) {                                           \
    return enqueue(queue, {__func__, Routine::dotc, Precision::p, result}, n, x, incx, y, incy); \
  }                                                                                              \
  sluice_status sluice_##p##herk(char uplo, char trans, int n, int k, Real alpha, const T* a,    \
                                 int lda, Real beta, T* c, int ldc, sluice_queue queue) {        \
    return enqueue(queue, {__func__, Routine::herk, Precision::p, nullptr}, uplo, trans, n, k,   \
                   &alpha, a, lda, &beta, c, ldc);                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

SLUICE_DEFINE_ROUTINES(s, float, float, s, dot, ormqr, sy)
SLUICE_DEFINE_ROUTINES(d, double, double, d, dot, ormqr, sy)
SLUICE_DEFINE_COMPLEX_ROUTINES(c, sluice_complex_float, float, sc)
SLUICE_DEFINE_COMPLEX_ROUTINES(z, sluice_complex_double, double, dz)
