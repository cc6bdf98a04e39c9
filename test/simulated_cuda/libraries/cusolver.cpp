// The routines of cuSOLVER.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "handle.h"
#include "operands.h"

namespace simulated::libraries {
namespace {

using Op = cublasOperation_t;
using Uplo = cublasFillMode_t;
using Jobz = cusolverEigMode_t;

constexpr std::size_t kHostWorkspaceBytes = 64;

/// The elements of workspace that a routine asks for. It is enough for LAPACK's routine too.
int workspace_length(int m, int n) { return (5 * (m + n)) + 1; }

/// Where the routines work, and report.
struct Workspace {
  Workspace(Type type, const void* work, int length, int needed, const int* infos)
      : memory(type, {work, needed}, needed), info(kInt, {infos, 1}, 1) {
    rule(length >= needed, "a workspace must be as long as _bufferSize says");
  }

  /// Destroys what the problem's workspace held.
  Matrix operator[](int problem) const {
    const Matrix work = memory[problem];
    work.scribble();
    return work;
  }

  Operand memory;
  Operand info;
};

/// A matrix with a spare column, since OpenBLAS 0.3.21 reads one step beyond a complex row.
struct Copy : Matrix {
  explicit Copy(const Matrix& original)
      : Matrix(original), room((static_cast<std::size_t>(columns) + 1) * column_bytes()) {
    first = room.data();
    leading = std::max(rows, 1);
    move(original, *this);
  }
  Copy(const Copy&) = delete;

  [[nodiscard]] std::size_t column_bytes() const {
    return static_cast<std::size_t>(std::max(rows, 1)) * type.bytes;
  }
  static void move(const Matrix& from, const Matrix& to) {
    for (int j = 0; j < from.columns; ++j)
      std::copy(from.at(0, j), from.at(from.rows, j), to.at(0, j));
  }

  std::vector<std::byte> room;
};

void potrf(Type type, cusolverDnHandle_t handle, Uplo uplo, int n, Places as, int lda,
           const Workspace& work, int count) {
  const Operand a(type, as, n, n, lda);
  Handle::of(handle).enqueue(count, [=, triangle = letter(uplo)](int i) {
    work[i];
    lapack(type, "potrf", {triangle, n, a[i], lda, work.info[i]});
    if (as.is_list && triangle == 'U') a[i].scribble(1);  // The batched form works there.
  });
}

void potrs(Type type, cusolverDnHandle_t handle, Uplo uplo, int n, int nrhs, Places as, int lda,
           Places bs, int ldb, Places infos) {
  const Operand a(type, as, n, n, lda), b(type, bs, n, nrhs, ldb), info(kInt, infos, 1);
  Handle::of(handle).enqueue(1, [=, triangle = letter(uplo)](int i) {
    lapack(type, "potrs", {triangle, n, nrhs, a[i], lda, b[i], ldb, info[i]});
  });
}

void getrf(Type type, cusolverDnHandle_t handle, int m, int n, Places as, int lda, Places swaps,
           const Workspace& work) {
  const Operand a(type, as, m, n, lda), pivots(kInt, swaps, std::min(m, n));
  Handle::of(handle).enqueue(1, [=](int i) {
    work[i];
    lapack(type, "getrf", {m, n, a[i], lda, pivots[i], work.info[i]});
  });
}

void getrs(Type type, cusolverDnHandle_t handle, Op op, int n, int nrhs, Places as, int lda,
           Places swaps, Places bs, int ldb, Places infos) {
  const Operand a(type, as, n, n, lda), b(type, bs, n, nrhs, ldb);
  const Operand pivots(kInt, swaps, n), info(kInt, infos, 1);
  Handle::of(handle).enqueue(1, [=, trans = letter(op)](int i) {
    lapack(type, "getrs", {trans, n, nrhs, a[i], lda, pivots[i], b[i], ldb, info[i]});
  });
}

void geqrf(Type type, cusolverDnHandle_t handle, int m, int n, Places as, int lda, Places taus,
           const Workspace& work) {
  const Operand a(type, as, m, n, lda), tau(type, taus, std::min(m, n));
  Handle::of(handle).enqueue(1, [=](int i) {
    lapack(type, "geqrf", {m, n, a[i], lda, tau[i], work[i], workspace_length(m, n), work.info[i]});
  });
}

void ormqr(Type type, cusolverDnHandle_t handle, cublasSideMode_t side, Op op, int m, int n, int k,
           Places as, int lda, Places taus, Places cs, int ldc, const Workspace& work) {
  rule(letter(op) != (type.is_complex() ? 'T' : 'C'),
       "ormqr takes only N and T, and unmqr only N and C");
  const int order = letter(side) == 'L' ? m : n;
  rule(k <= order, "there must be no more reflectors than their length");
  const Operand a(type, as, order, k, lda), tau(type, taus, k), c(type, cs, m, n, ldc);
  Handle::of(handle).enqueue(1, [=](int i) {
    // LAPACK writes to the reflectors for a while, but other streams may be reading them.
    const Copy reflectors(a[i]);
    lapack(type, type.is_complex() ? "unmqr" : "ormqr",
           {letter(side), letter(op), m, n, k, reflectors, reflectors.leading, tau[i], c[i], ldc,
            work[i], workspace_length(m, n), work.info[i]});
  });
}

/// An iteration does not converge on such input, and LAPACK would print a complaint.
bool gives_up(const Matrix& a, char triangle, const Matrix& values, const Matrix& info) {
  for (int j = 0; j < a.columns; ++j) {
    for (int i = triangle == 'L' ? j : 0; i < (triangle == 'U' ? j + 1 : a.rows); ++i) {
      // The imaginary parts of a Hermitian matrix's diagonal are not read.
      const bool is_real = i == j && triangle != 'A';
      if (std::isfinite(a(i, j).real()) && (is_real || std::isfinite(a(i, j).imag()))) continue;
      for (int k = 0; k < values.rows; ++k) values.type.store(values.at(k), NAN);
      info.integer() = values.rows + 1;
      return true;
    }
  }
  return false;
}

void syev(Type type, cusolverDnHandle_t handle, Jobz jobz, Uplo uplo, int n, const void* as,
          int lda, const void* ws, const Workspace& work, int count) {
  const Operand a(type, {as, std::int64_t{n} * lda}, n, n, lda), w(type.real(), {ws, n}, n);
  const char job = jobz == CUSOLVER_EIG_MODE_VECTOR ? 'V' : 'N';
  Handle::of(handle).enqueue(count, [=, triangle = letter(uplo)](int i) {
    const Matrix values = w[i], info = work.info[i];
    const Copy matrix(a[i]), scratch(work[i]);
    a[i].scribble();
    if (gives_up(matrix, triangle, values, info)) return;
    std::vector<double> reals(static_cast<std::size_t>(scratch.rows));
    // The real routines have their info where the complex ones have real workspace.
    lapack(type, type.is_complex() ? "heev" : "syev",
           {job, triangle, n, matrix, matrix.leading, values, scratch, scratch.rows,
            type.is_complex() ? Reference(reals.data()) : Reference(info), info});
    if (job == 'V') Copy::move(matrix, a[i]);
  });
}

void gesvdj(Type type, cusolverDnHandle_t handle, Jobz jobz, int economy, int m, int n, Places as,
            int lda, Places ss, Places us, int ldu, Places vs, int ldv, const Workspace& work) {
  const int rank = std::min(m, n);
  const Operand a(type, as, m, n, lda), s(type.real(), ss, rank);
  const Operand u(type, us, m, economy != 0 ? rank : m, ldu);
  const Operand v(type, vs, n, economy != 0 ? rank : n, ldv);
  const char job = jobz == CUSOLVER_EIG_MODE_NOVECTOR ? 'N' : economy != 0 ? 'S' : 'A';
  Handle::of(handle).enqueue(1, [=](int) {
    const Matrix right = v[0], info = work.info[0];
    const Copy matrix(a[0]), left(u[0]), scratch(work[0]);
    // The vectors need room even if they are not wanted.
    for (const Operand& each : {a, u, v}) each[0].scribble();
    if (gives_up(matrix, 'A', s[0], info)) return;
    std::vector<double> reals(static_cast<std::size_t>(scratch.rows));
    const Copy adjoint(Matrix{type, right.first, right.columns, n, 0});  // Only its shape matters.
    lapack(type, "gesvd",
           {job, job, m, n, matrix, matrix.leading, s[0], left, left.leading, adjoint,
            adjoint.leading, scratch, scratch.rows,
            type.is_complex() ? Reference(reals.data()) : Reference(info), info});
    if (job != 'N') Copy::move(left, u[0]);
    for (int j = 0; j < right.columns && job != 'N'; ++j) {
      for (int i = 0; i < n; ++i) type.store(right.at(i, j), std::conj(adjoint(j, i)));
    }
  });
}

/// Checks what the batched syev and its _bufferSize share, and gives the type of the matrices.
Type batched_syev_type(cusolverDnParams_t settings, std::int64_t n, cudaDataType of_a,
                       std::int64_t lda, cudaDataType of_w, cudaDataType of_work,
                       std::int64_t count) {
  Settings::get(settings);
  rule(n >= 0 && lda >= std::max<std::int64_t>(n, 1) && count >= 0 && n * lda * count <= INT32_MAX,
       "XsyevBatched takes matrices that have fewer than 2^31 elements in all");
  const bool is_single = of_a == CUDA_R_32F || of_a == CUDA_C_32F;
  rule((is_single || of_a == CUDA_R_64F || of_a == CUDA_C_64F) && of_work == of_a &&
           of_w == (is_single ? CUDA_R_32F : CUDA_R_64F),
       "XsyevBatched computes in the type of the matrices, and has real values");
  if (is_single) return of_a == of_w ? kS : kC;
  return of_a == of_w ? kD : kZ;
}

std::size_t batched_syev_bytes(Type type, int n, std::int64_t count) {
  return type.bytes * static_cast<std::size_t>(count * workspace_length(n, n));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ENTRY(name, body, ...)                                                           \
  extern "C" cusolverStatus_t cusolverDn##name(cusolverDnHandle_t handle, __VA_ARGS__) { \
    return solver_status(call([&] { body; }));                                           \
  }

// The parameters include `length`, for the answer.
#define SIZE(name, m, n, ...) \
  ENTRY(name##_bufferSize, Handle::of(handle); *length = workspace_length(m, n), __VA_ARGS__)

#define WORK(P, m, n) Workspace(k##P, work, length, workspace_length(m, n), info)

#define ROUTINES(P, T, Real, mqr, ev)                                                             \
  SIZE(P##potrf, n, n, Uplo, int n, T*, int, int* length)                                         \
  ENTRY(P##potrf, potrf(k##P, handle, uplo, n, a, lda, WORK(P, n, n), 1), Uplo uplo, int n, T* a, \
        int lda, T* work, int length, int* info)                                                  \
  ENTRY(P##potrfBatched,                                                                          \
        potrf(k##P, handle, uplo, n, a, lda, {k##P, nullptr, 0, 0, infos}, count), Uplo uplo,     \
        int n, T** a, int lda, int* infos, int count)                                             \
  ENTRY(P##potrs, potrs(k##P, handle, uplo, n, nrhs, a, lda, b, ldb, info), Uplo uplo, int n,     \
        int nrhs, const T* a, int lda, T* b, int ldb, int* info)                                  \
  SIZE(P##getrf, m, n, int m, int n, T*, int, int* length)                                        \
  ENTRY(P##getrf, const int length = INT32_MAX;                                                   \
        getrf(k##P, handle, m, n, a, lda, pivots, WORK(P, m, n)), int m, int n, T* a, int lda,    \
        T* work, int* pivots, int* info)                                                          \
  ENTRY(P##getrs, getrs(k##P, handle, op, n, nrhs, a, lda, pivots, b, ldb, info), Op op, int n,   \
        int nrhs, const T* a, int lda, const int* pivots, T* b, int ldb, int* info)               \
  SIZE(P##geqrf, m, n, int m, int n, T*, int, int* length)                                        \
  ENTRY(P##geqrf, geqrf(k##P, handle, m, n, a, lda, tau, WORK(P, m, n)), int m, int n, T* a,      \
        int lda, T* tau, T* work, int length, int* info)                                          \
  SIZE(P##mqr, m, n, cublasSideMode_t, Op, int m, int n, int, const T*, int, const T*, const T*,  \
       int, int* length)                                                                          \
  ENTRY(P##mqr, ormqr(k##P, handle, side, op, m, n, k, a, lda, tau, c, ldc, WORK(P, m, n)),       \
        cublasSideMode_t side, Op op, int m, int n, int k, const T* a, int lda, const T* tau,     \
        T* c, int ldc, T* work, int length, int* info)                                            \
  SIZE(P##ev##d, n, n, Jobz, Uplo, int n, const T*, int, const Real*, int* length)                \
  ENTRY(P##ev##d, syev(k##P, handle, jobz, uplo, n, a, lda, w, WORK(P, n, n), 1);                 \
        Handle::of(handle).wait(), Jobz jobz, Uplo uplo, int n, T* a, int lda, Real* w, T* work,  \
        int length, int* info)                                                                    \
  SIZE(P##ev##j, n, n, Jobz, Uplo, int n, const T*, int, const Real*, int* length, syevjInfo_t)   \
  ENTRY(P##ev##j, Settings::get(settings);                                                        \
        syev(k##P, handle, jobz, uplo, n, a, lda, w, WORK(P, n, n), 1);                           \
        Handle::of(handle).wait(), Jobz jobz, Uplo uplo, int n, T* a, int lda, Real* w, T* work,  \
        int length, int* info, syevjInfo_t settings)                                              \
  SIZE(P##gesvdj, m, n, Jobz, int, int m, int n, const T*, int, const Real*, const T*, int,       \
       const T*, int, int* length, gesvdjInfo_t)                                                  \
  ENTRY(P##gesvdj, Settings::get(settings);                                                       \
        gesvdj(k##P, handle, jobz, economy, m, n, a, lda, s, u, ldu, v, ldv, WORK(P, m, n));      \
        Handle::of(handle).wait(), Jobz jobz, int economy, int m, int n, T* a, int lda, Real* s,  \
        T* u, int ldu, T* v, int ldv, T* work, int length, int* info, gesvdjInfo_t settings)
// NOLINTEND(bugprone-macro-parentheses)

ROUTINES(S, float, float, ormqr, syev)
ROUTINES(D, double, double, ormqr, syev)
ROUTINES(C, cuComplex, float, unmqr, heev)
ROUTINES(Z, cuDoubleComplex, double, unmqr, heev)

#undef ENTRY
#undef SIZE
#undef WORK
#undef ROUTINES

extern "C" cusolverStatus_t cusolverDnXsyevBatched_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t settings, Jobz /*jobz*/, Uplo /*uplo*/,
    std::int64_t n, cudaDataType of_a, const void* /*a*/, std::int64_t lda, cudaDataType of_w,
    const void* /*w*/, cudaDataType of_work, std::size_t* bytes, std::size_t* host_bytes,
    std::int64_t count) {
  return solver_status(call([&] {
    Handle::of(handle);
    const Type type = batched_syev_type(settings, n, of_a, lda, of_w, of_work, count);
    *bytes = batched_syev_bytes(type, static_cast<int>(n), count);
    *host_bytes = kHostWorkspaceBytes;
  }));
}

extern "C" cusolverStatus_t cusolverDnXsyevBatched(
    cusolverDnHandle_t handle, cusolverDnParams_t settings, Jobz jobz, Uplo uplo, std::int64_t n,
    cudaDataType of_a, void* a, std::int64_t lda, cudaDataType of_w, void* w, cudaDataType of_work,
    void* work, std::size_t bytes, void* host_work, std::size_t host_bytes, int* infos,
    std::int64_t count) {
  return solver_status(call([&] {
    const Type type = batched_syev_type(settings, n, of_a, lda, of_w, of_work, count);
    const int order = static_cast<int>(n), length = workspace_length(order, order);
    rule(bytes >= batched_syev_bytes(type, order, count) && host_bytes >= kHostWorkspaceBytes,
         "a workspace must be as long as _bufferSize says");
    require_on_host(kInt, host_work);
    std::memset(host_work, 0xff, kHostWorkspaceBytes);
    syev(type, handle, jobz, uplo, order, a, static_cast<int>(lda), w,
         {type, work, length, length, infos}, static_cast<int>(count));
  }));
}

}  // namespace simulated::libraries
