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
  return public_call(request.name,
                     [&] { QueueHandle::find(queue)->queue->add(read_call(request, words)); });
}

template <class... Arguments>
sluice_status enqueue(sluice_queue queue, const Request& request, Arguments... arguments) noexcept {
  return enqueue_words(queue, request, std::array{word_of(arguments)...});
}

template <class T>
sluice_status copy_matrix(const char* name, int m, int n, const T* a, int lda, T* b, int ldb,
                          sluice_queue queue) noexcept {
  return public_call(name, [&] {
    const std::array words{word_of(m),   word_of(n), word_of(a),
                           word_of(lda), word_of(b), word_of(ldb)};
    QueueHandle::find(queue)->queue->add(read_matrix_copy(name, sizeof(T), words));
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

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_DEFINE_ROUTINES(p, T)                                                               \
  sluice_status sluice_##p##copy_matrix(int m, int n, const T* a, int lda, T* b, int ldb,          \
                                        sluice_queue queue) {                                      \
    return copy_matrix(__func__, m, n, a, lda, b, ldb, queue);                                     \
  }                                                                                                \
  sluice_status sluice_##p##gemm(char transa, char transb, int m, int n, int k, T alpha,           \
                                 const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc,  \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::gemm, sizeof(T), nullptr}, transa, transb, m, n, k,  \
                   alpha, a, lda, b, ldb, beta, c, ldc);                                           \
  }                                                                                                \
  sluice_status sluice_##p##gemv(char trans, int m, int n, T alpha, const T* a, int lda,           \
                                 const T* x, int incx, T beta, T* y, int incy,                     \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::gemv, sizeof(T), nullptr}, trans, m, n, alpha, a,    \
                   lda, x, incx, beta, y, incy);                                                   \
  }                                                                                                \
  sluice_status sluice_##p##axpy(int n, T alpha, const T* x, int incx, T* y, int incy,             \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::axpy, sizeof(T), nullptr}, n, alpha, x, incx, y,     \
                   incy);                                                                          \
  }                                                                                                \
  sluice_status sluice_##p##dot(int n, const T* x, int incx, const T* y, int incy, T* result,      \
                                sluice_queue queue) {                                              \
    return enqueue(queue, {__func__, Routine::dot, sizeof(T), result}, n, x, incx, y, incy);       \
  }                                                                                                \
  sluice_status sluice_##p##nrm2(int n, const T* x, int incx, T* result, sluice_queue queue) {     \
    return enqueue(queue, {__func__, Routine::nrm2, sizeof(T), result}, n, x, incx);               \
  }                                                                                                \
  sluice_status sluice_##p##trsm(char side, char uplo, char transa, char diag, int m, int n,       \
                                 T alpha, const T* a, int lda, T* b, int ldb,                      \
                                 sluice_queue queue) {                                             \
    return enqueue(queue, {__func__, Routine::trsm, sizeof(T), nullptr}, side, uplo, transa, diag, \
                   m, n, alpha, a, lda, b, ldb);                                                   \
  }                                                                                                \
  sluice_status sluice_##p##syrk(char uplo, char trans, int n, int k, T alpha, const T* a,         \
                                 int lda, T beta, T* c, int ldc, sluice_queue queue) {             \
    return enqueue(queue, {__func__, Routine::syrk, sizeof(T), nullptr}, uplo, trans, n, k, alpha, \
                   a, lda, beta, c, ldc);                                                          \
  }                                                                                                \
  sluice_status sluice_##p##potrf(char uplo, int n, T* a, int lda, int* info,                      \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::potrf, sizeof(T), info}, uplo, n, a, lda);           \
  }                                                                                                \
  sluice_status sluice_##p##potrs(char uplo, int n, int nrhs, const T* a, int lda, T* b, int ldb,  \
                                  int* info, sluice_queue queue) {                                 \
    return enqueue(queue, {__func__, Routine::potrs, sizeof(T), info}, uplo, n, nrhs, a, lda, b,   \
                   ldb);                                                                           \
  }                                                                                                \
  sluice_status sluice_##p##getrf(int m, int n, T* a, int lda, int* ipiv, int* info,               \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::getrf, sizeof(T), info}, m, n, a, lda, ipiv);        \
  }                                                                                                \
  sluice_status sluice_##p##getrs(char trans, int n, int nrhs, const T* a, int lda,                \
                                  const int* ipiv, T* b, int ldb, int* info, sluice_queue queue) { \
    return enqueue(queue, {__func__, Routine::getrs, sizeof(T), info}, trans, n, nrhs, a, lda,     \
                   ipiv, b, ldb);                                                                  \
  }                                                                                                \
  sluice_status sluice_##p##geqrf(int m, int n, T* a, int lda, T* tau, int* info,                  \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::geqrf, sizeof(T), info}, m, n, a, lda, tau);         \
  }                                                                                                \
  sluice_status sluice_##p##ormqr(char side, char trans, int m, int n, int k, const T* a, int lda, \
                                  const T* tau, T* c, int ldc, int* info, sluice_queue queue) {    \
    return enqueue(queue, {__func__, Routine::ormqr, sizeof(T), info}, side, trans, m, n, k, a,    \
                   lda, tau, c, ldc);                                                              \
  }                                                                                                \
  sluice_status sluice_##p##gels(char trans, int m, int n, int nrhs, T* a, int lda, T* b, int ldb, \
                                 int* info, sluice_queue queue) {                                  \
    return enqueue(queue, {__func__, Routine::gels, sizeof(T), info}, trans, m, n, nrhs, a, lda,   \
                   b, ldb);                                                                        \
  }                                                                                                \
  sluice_status sluice_##p##syevd(char jobz, char uplo, int n, T* a, int lda, T* w, int* info,     \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::syevd, sizeof(T), info}, jobz, uplo, n, a, lda, w);  \
  }                                                                                                \
  sluice_status sluice_##p##syevj(char jobz, char uplo, int n, T* a, int lda, T* w, int* info,     \
                                  sluice_queue queue) {                                            \
    return enqueue(queue, {__func__, Routine::syevj, sizeof(T), info}, jobz, uplo, n, a, lda, w);  \
  }                                                                                                \
  sluice_status sluice_##p##gesvdj(char jobz, int m, int n, T* a, int lda, T* s, T* u, int ldu,    \
                                   T* v, int ldv, int* info, sluice_queue queue) {                 \
    return enqueue(queue, {__func__, Routine::gesvdj, sizeof(T), info}, jobz, m, n, a, lda, s, u,  \
                   ldu, v, ldv);                                                                   \
  }                                                                                                \
  sluice_status sluice_##p##gemm_strided_batched(                                                  \
      char transa, char transb, int m, int n, int k, T alpha, const T* a, int lda,                 \
      ptrdiff_t stride_a, const T* b, int ldb, ptrdiff_t stride_b, T beta, T* c, int ldc,          \
      ptrdiff_t stride_c, int count, sluice_queue queue) {                                         \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::gemm, sizeof(T), nullptr,                                   \
                    Repetition{count, {stride_a, stride_b, stride_c}}},                            \
                   transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);                  \
  }                                                                                                \
  sluice_status sluice_##p##potrf_strided_batched(char uplo, int n, T* a, int lda,                 \
                                                  ptrdiff_t stride_a, int* info, int count,        \
                                                  sluice_queue queue) {                            \
    return enqueue(queue,                                                                          \
                   {__func__, Routine::potrf, sizeof(T), info, Repetition{count, {stride_a}}},     \
                   uplo, n, a, lda);                                                               \
  }                                                                                                \
  sluice_status sluice_##p##gels_strided_batched(                                                  \
      char trans, int m, int n, int nrhs, T* a, int lda, ptrdiff_t stride_a, T* b, int ldb,        \
      ptrdiff_t stride_b, int* info, int count, sluice_queue queue) {                              \
    return enqueue(                                                                                \
        queue,                                                                                     \
        {__func__, Routine::gels, sizeof(T), info, Repetition{count, {stride_a, stride_b}}},       \
        trans, m, n, nrhs, a, lda, b, ldb);                                                        \
  }                                                                                                \
  sluice_status sluice_##p##syev_strided_batched(char jobz, char uplo, int n, T* a, int lda,       \
                                                 ptrdiff_t stride_a, T* w, ptrdiff_t stride_w,     \
                                                 int* info, int count, sluice_queue queue) {       \
    return enqueue(                                                                                \
        queue,                                                                                     \
        {__func__, Routine::syevd, sizeof(T), info, Repetition{count, {stride_a, stride_w}}},      \
        jobz, uplo, n, a, lda, w);                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

SLUICE_DEFINE_ROUTINES(s, float)
SLUICE_DEFINE_ROUTINES(d, double)
