// The routines of cuBLAS.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "../memory.h"
#include "handle.h"
#include "operands.h"

namespace simulated::libraries {
namespace {

using Op = cublasOperation_t;
using Uplo = cublasFillMode_t;

/// A factor, which is read at the call or in stream order, as the pointer mode says.
class Scalar {
 public:
  Scalar(cublasHandle_t handle, Type type, const void* value) : type_(type) {
    if (Handle::of(handle).pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
      on_device_ = value;
      return;
    }
    require_on_host(type, value);
    type.store(&copy_, type.load(value));
  }

  [[nodiscard]] Number value() const { return type_.load(address()); }
  operator Reference() const { return address(); }

 private:
  [[nodiscard]] const void* address() const {
    if (on_device_ == nullptr) return &copy_;
    return Operand(type_, on_device_, 1)[0].first;
  }

  Type type_;
  Number copy_;
  const void* on_device_ = nullptr;
};

// cuBLAS cannot see the addresses in a list, and takes them to be aligned as their columns are.
Matrix aligned_as_columns(const Matrix& matrix, bool is_listed) {
  const std::size_t column = static_cast<std::size_t>(matrix.leading) * matrix.type.bytes;
  rule(!is_listed || address_of(matrix.first) % std::gcd(column, 16U) == 0,
       "a matrix in gemm's lists must be aligned as its columns are",
       CUDA_ERROR_MISALIGNED_ADDRESS);
  return matrix;
}

void gemm(Type type, cublasHandle_t handle, Op op_a, Op op_b, int m, int n, int k,
          const void* alpha_at, Places as, int lda, Places bs, int ldb, const void* beta_at,
          Places cs, int ldc, int count) {
  const Scalar alpha(handle, type, alpha_at), beta(handle, type, beta_at);
  const Operand a = operated(op_a, type, as, m, k, lda), b = operated(op_b, type, bs, k, n, ldb);
  const Operand c(type, cs, m, n, ldc);
  Handle::of(handle).enqueue(count, [=](int i) {
    const int depth = alpha.value() == 0.0 ? 0 : k;  // OpenBLAS would let a NaN through.
    const bool is_listed = cs.is_list && depth > 0;
    lapack(
        type, "gemm",
        {letter(op_a), letter(op_b), m, n, depth, alpha, aligned_as_columns(a[i], is_listed), lda,
         aligned_as_columns(b[i], is_listed), ldb, beta, aligned_as_columns(c[i], is_listed), ldc});
  });
}

/// Does not read the matrix if the factor is zero.
Number term(Number factor, Op op, const Matrix& matrix, int row, int column) {
  if (factor == 0.0) return 0;
  if (op == CUBLAS_OP_N) return factor * matrix(row, column);
  return factor * (op == CUBLAS_OP_C ? std::conj(matrix(column, row)) : matrix(column, row));
}

/// With a negative increment, a vector starts at its end.
std::int64_t place(std::int64_t index, int length, int increment) {
  return (increment < 0 ? index + 1 - length : index) * increment;
}

// Written out, since OpenBLAS 0.3.21 reads beyond a complex x.
void gemv(Type type, cublasHandle_t handle, Op op, int m, int n, const void* alpha_at, Places as,
          int lda, Places xs, int incx, const void* beta_at, Places ys, int incy) {
  rule(incx != 0 && incy != 0, "gemv's increments must not be zero");
  const Scalar alpha(handle, type, alpha_at), beta(handle, type, beta_at);
  const int rows = letter(op) == 'N' ? m : n, columns = m + n - rows;
  const Operand a(type, as, m, n, lda), x(type, xs, columns, incx), y(type, ys, rows, incy);
  Handle::of(handle).enqueue(1, [=](int) {
    const Number first = alpha.value(), second = beta.value();
    const Matrix matrix = a[0], from = x[0], to = y[0];
    for (int i = 0; i < rows && columns > 0; ++i) {
      Number sum = second != 0.0 ? second * to(place(i, rows, incy)) : 0;
      for (int j = 0; j < columns && first != 0.0; ++j)
        sum += term(first, op, matrix, i, j) * from(place(j, columns, incx));
      type.store(to.at(place(i, rows, incy)), sum);
    }
  });
}

void axpy(Type type, cublasHandle_t handle, int n, const void* alpha_at, Places xs, int incx,
          Places ys, int incy) {
  const Scalar alpha(handle, type, alpha_at);
  const Operand x(type, xs, n, incx), y(type, ys, n, incy);
  Handle::of(handle).enqueue(
      1, [=](int i) { lapack(type, "axpy", {n, alpha, x[i], incx, y[i], incy}); });
}

// The reductions are written out, since compilers differ in how Fortran returns a value.
void reduce(Type type, cublasHandle_t handle, void* result, const std::function<Number()>& value) {
  const Handle& state = Handle::of(handle);
  const bool is_for_host = state.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  if (is_for_host) require_on_host(type, result);
  state.enqueue(1, [=](int i) {
    type.store(is_for_host ? result : Operand(type, result, 1)[i].first, value());
  });
  if (is_for_host) state.wait();
}

void dot(Type type, bool conjugates, cublasHandle_t handle, int n, Places xs, int incx, Places ys,
         int incy, void* result) {
  const Operand x(type, xs, n, incx), y(type, ys, n, incy);
  reduce(type, handle, result, [=] {
    const Matrix left = x[0], right = y[0];
    Number sum;
    for (std::int64_t i = 0; i < n; ++i) {
      const Number factor = left(place(i, n, incx));
      sum += (conjugates ? std::conj(factor) : factor) * right(place(i, n, incy));
    }
    return sum;
  });
}

void nrm2(Type type, cublasHandle_t handle, int n, Places xs, int incx, void* result) {
  const int length = incx > 0 ? n : 0;  // The result is zero otherwise.
  const Operand x(type, xs, length, incx);
  reduce(type.real(), handle, result, [=] {
    const Matrix vector = x[0];
    long double sum = 0;  // No square of a double leaves its range.
    for (std::int64_t i = 0; i < length; ++i)
      sum += std::norm(std::complex<long double>(vector(i * incx)));
    return Number(static_cast<double>(std::sqrt(sum)));
  });
}

void trsm(Type type, cublasHandle_t handle, cublasSideMode_t side, Uplo uplo, Op op,
          cublasDiagType_t diag, int m, int n, const void* alpha_at, Places as, int lda, Places bs,
          int ldb, int count) {
  const Scalar alpha(handle, type, alpha_at);
  const std::array is{letter(side), letter(uplo), letter(op), diag == CUBLAS_DIAG_UNIT ? 'U' : 'N'};
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  const Operand a(type, as, order, order, lda), b(type, bs, m, n, ldb);
  Handle::of(handle).enqueue(count, [=](int i) {
    lapack(type, "trsm", {is[0], is[1], is[2], is[3], m, n, alpha, a[i], lda, b[i], ldb});
  });
}

void rank_k(Type type, bool is_herk, cublasHandle_t handle, Uplo uplo, Op op, int n, int k,
            const void* alpha_at, Places as, int lda, const void* beta_at, Places cs, int ldc) {
  rule(!type.is_complex() || op != (is_herk ? CUBLAS_OP_T : CUBLAS_OP_C),
       "herk takes only N and C, and a complex syrk only N and T");
  const Type factor = is_herk ? type.real() : type;
  const Scalar alpha(handle, factor, alpha_at), beta(handle, factor, beta_at);
  const Operand a = operated(op, type, as, n, k, lda), c(type, cs, n, n, ldc);
  Handle::of(handle).enqueue(1, [=, triangle = letter(uplo)](int i) {
    lapack(type, is_herk ? "herk" : "syrk",
           {triangle, letter(op), n, k, alpha, a[i], lda, beta, c[i], ldc});
  });
}

void geam(Type type, cublasHandle_t handle, Op op_a, Op op_b, int m, int n, const void* alpha_at,
          Places as, int lda, const void* beta_at, Places bs, int ldb, Places cs, int ldc) {
  rule((as.address != cs.address || (op_a == CUBLAS_OP_N && lda == ldc)) &&
           (bs.address != cs.address || (op_b == CUBLAS_OP_N && ldb == ldc)),
       "geam can write over a source only if that is laid out as the result is");
  const Scalar alpha(handle, type, alpha_at), beta(handle, type, beta_at);
  const Operand a = operated(op_a, type, as, m, n, lda), b = operated(op_b, type, bs, m, n, ldb);
  const Operand c(type, cs, m, n, ldc);
  Handle::of(handle).enqueue(1, [=](int) {
    const Number first = alpha.value(), second = beta.value();
    const Matrix sum = c[0], left = first != 0.0 ? a[0] : sum, right = second != 0.0 ? b[0] : sum;
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i)
        type.store(sum.at(i, j), term(first, op_a, left, i, j) + term(second, op_b, right, i, j));
    }
  });
}

void geqrf(Type type, cublasHandle_t handle, int m, int n, Places as, int lda, Places taus,
           int* info, int count) {
  require_on_host(kInt, info);
  const Operand a(type, as, m, n, lda), tau(type, taus, std::min(m, n));
  *info = 0;
  Handle::of(handle).enqueue(count, [=](int i) {
    std::vector<Number> work(static_cast<std::size_t>(n) + 1);
    int unused = 0;
    lapack(type, "geqrf", {m, n, a[i], lda, tau[i], work.data(), n + 1, &unused});
  });
}

// Not by LAPACK's gels, which rescales, and accepts a matrix of zeros.
void gels(Type type, cublasHandle_t handle, Op op, int m, int n, int nrhs, Places as, int lda,
          Places bs, int ldb, int* info, int* device_infos, int count) {
  rule(op == CUBLAS_OP_N && m >= n, "gelsBatched takes only N, and no wide matrix",
       CUDA_ERROR_NOT_SUPPORTED);
  require_on_host(kInt, info);
  const Operand a(type, as, m, n, lda), b(type, bs, m, nrhs, ldb);
  *info = 0;
  Handle::of(handle).enqueue(count, [=](int i) {
    const Matrix qr = a[i], x = b[i];
    const int length = std::max({n, nrhs, 1});
    std::vector<Number> tau(static_cast<std::size_t>(length)), work(tau);
    int zero_at = 0;
    lapack(type, "geqrf", {m, n, qr, lda, tau.data(), work.data(), length, &zero_at});
    lapack(type, type.is_complex() ? "unmqr" : "ormqr",
           {'L', type.is_complex() ? 'C' : 'T', m, nrhs, n, qr, lda, tau.data(), x, ldb,
            work.data(), length, &zero_at});
    Number one;
    type.store(&one, 1);
    lapack(type, "trsm", {'L', 'U', 'N', 'N', n, nrhs, &one, qr, lda, x, ldb});
    for (int k = n; k > 0; --k) zero_at = qr(k - 1, k - 1) == 0.0 ? k : zero_at;
    if (device_infos != nullptr) Operand(kInt, {device_infos, 1}, 1)[i].integer() = zero_at;
  });
}

void getrf(Type type, cublasHandle_t handle, int n, Places as, int lda, const int* all_pivots,
           const int* infos, int count) {
  const Operand a(type, as, n, n, lda), pivots(kInt, {all_pivots, n}, n), info(kInt, {infos, 1}, 1);
  Handle::of(handle).enqueue(
      count, [=](int i) { lapack(type, "getrf", {n, n, a[i], lda, pivots[i], info[i]}); });
}

void getrs(Type type, cublasHandle_t handle, Op op, int n, int nrhs, Places as, int lda,
           const int* all_pivots, Places bs, int ldb, int* info, int count) {
  require_on_host(kInt, info);
  const Operand a(type, as, n, n, lda), pivots(kInt, {all_pivots, n}, n), b(type, bs, n, nrhs, ldb);
  *info = 0;
  Handle::of(handle).enqueue(count, [=, trans = letter(op)](int i) {
    int unused = 0;
    lapack(type, "getrs", {trans, n, nrhs, a[i], lda, pivots[i], b[i], ldb, &unused});
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ENTRY(name, body, ...)                                                 \
  extern "C" cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__) { \
    return blas_status(call([&] { body; }));                                   \
  }

#define DOT(name, P, T, conjugates)                                                          \
  ENTRY(name, dot(k##P, conjugates, handle, n, x, incx, y, incy, result), int n, const T* x, \
        int incx, const T* y, int incy, T* result)

#define RANK_K(name, P, T, Factor, is_herk)                                               \
  ENTRY(name, rank_k(k##P, is_herk, handle, uplo, op, n, k, alpha, a, lda, beta, c, ldc), \
        Uplo uplo, Op op, int n, int k, const Factor* alpha, const T* a, int lda,         \
        const Factor* beta, T* c, int ldc)

#define ROUTINES(P, T, Real, nrm2_name)                                                            \
  ENTRY(P##gemm_v2,                                                                                \
        gemm(k##P, handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1), Op op_a,  \
        Op op_b, int m, int n, int k, const T* alpha, const T* a, int lda, const T* b, int ldb,    \
        const T* beta, T* c, int ldc)                                                              \
  ENTRY(P##gemmBatched,                                                                            \
        gemm(k##P, handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count),       \
        Op op_a, Op op_b, int m, int n, int k, const T* alpha, const T* const* a, int lda,         \
        const T* const* b, int ldb, const T* beta, T* const* c, int ldc, int count)                \
  ENTRY(P##gemmStridedBatched,                                                                     \
        gemm(k##P, handle, op_a, op_b, m, n, k, alpha, {a, step_a}, lda, {b, step_b}, ldb, beta,   \
             {c, step_c}, ldc, count),                                                             \
        Op op_a, Op op_b, int m, int n, int k, const T* alpha, const T* a, int lda,                \
        long long step_a, const T* b, int ldb, long long step_b, const T* beta, T* c, int ldc,     \
        long long step_c, int count)                                                               \
  ENTRY(P##gemv_v2, gemv(k##P, handle, op, m, n, alpha, a, lda, x, incx, beta, y, incy), Op op,    \
        int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta,    \
        T* y, int incy)                                                                            \
  ENTRY(P##axpy_v2, axpy(k##P, handle, n, alpha, x, incx, y, incy), int n, const T* alpha,         \
        const T* x, int incx, T* y, int incy)                                                      \
  ENTRY(nrm2_name, nrm2(k##P, handle, n, x, incx, result), int n, const T* x, int incx,            \
        Real* result)                                                                              \
  ENTRY(P##trsm_v2, trsm(k##P, handle, side, uplo, op, diag, m, n, alpha, a, lda, b, ldb, 1),      \
        cublasSideMode_t side, Uplo uplo, Op op, cublasDiagType_t diag, int m, int n,              \
        const T* alpha, const T* a, int lda, T* b, int ldb)                                        \
  ENTRY(P##trsmBatched,                                                                            \
        trsm(k##P, handle, side, uplo, op, diag, m, n, alpha, a, lda, b, ldb, count),              \
        cublasSideMode_t side, Uplo uplo, Op op, cublasDiagType_t diag, int m, int n,              \
        const T* alpha, const T* const* a, int lda, T* const* b, int ldb, int count)               \
  RANK_K(P##syrk_v2, P, T, T, false)                                                               \
  ENTRY(P##geam, geam(k##P, handle, op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc),        \
        Op op_a, Op op_b, int m, int n, const T* alpha, const T* a, int lda, const T* beta,        \
        const T* b, int ldb, T* c, int ldc)                                                        \
  ENTRY(P##geqrfBatched, geqrf(k##P, handle, m, n, a, lda, tau, info, count), int m, int n,        \
        T* const* a, int lda, T* const* tau, int* info, int count)                                 \
  ENTRY(P##gelsBatched, gels(k##P, handle, op, m, n, nrhs, a, lda, b, ldb, info, infos, count),    \
        Op op, int m, int n, int nrhs, T* const* a, int lda, T* const* b, int ldb, int* info,      \
        int* infos, int count)                                                                     \
  ENTRY(P##getrfBatched, getrf(k##P, handle, n, a, lda, pivots, infos, count), int n, T* const* a, \
        int lda, int* pivots, int* infos, int count)                                               \
  ENTRY(P##getrsBatched, getrs(k##P, handle, op, n, nrhs, a, lda, pivots, b, ldb, info, count),    \
        Op op, int n, int nrhs, const T* const* a, int lda, const int* pivots, T* const* b,        \
        int ldb, int* info, int count)
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(S, float, float, Snrm2_v2)
ROUTINES(D, double, double, Dnrm2_v2)
ROUTINES(C, cuComplex, float, Scnrm2_v2)
ROUTINES(Z, cuDoubleComplex, double, Dznrm2_v2)
DOT(Sdot_v2, S, float, false)
DOT(Ddot_v2, D, double, false)
DOT(Cdotu_v2, C, cuComplex, false)
DOT(Cdotc_v2, C, cuComplex, true)
DOT(Zdotu_v2, Z, cuDoubleComplex, false)
DOT(Zdotc_v2, Z, cuDoubleComplex, true)
RANK_K(Cherk_v2, C, cuComplex, float, true)
RANK_K(Zherk_v2, Z, cuDoubleComplex, double, true)

#undef ENTRY
#undef DOT
#undef RANK_K
#undef ROUTINES

}  // namespace simulated::libraries
