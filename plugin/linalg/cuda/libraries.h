#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>

#include "backend/cuda/library_handles.h"

namespace sluice::linalg::cuda {

template <class Pointer>
struct Bound;

/// A function of cuBLAS or cuSOLVER, with its prototype. A call throws if the function fails.
template <class Status, class... Parameters>
struct Bound<Status (*)(Parameters...)> {
  explicit Bound(const char* symbol) : name(symbol) {
    using enum backend::Library;
    unchecked =
        backend::cuda::load_library(std::is_same_v<Status, cublasStatus_t> ? blas : solver)[symbol];
  }

  void operator()(Parameters... arguments) const { check(unchecked(arguments...)); }
  void check(int status) const {
    if (status != 0) throw Error(name, " failed with status ", status);
  }

  const char* name;
  Status (*unchecked)(Parameters...) = nullptr;
};

/// cuSOLVER's batched syev. Headers before CUDA 12.6 lack it, but the loaded library may have it.
struct SyevBatched {
  template <class Data, class... Workspace>
  using Function =
      Bound<cusolverStatus_t (*)(cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t,
                                 cublasFillMode_t, int64_t n, cudaDataType, Data* a, int64_t lda,
                                 cudaDataType, Data* w, cudaDataType, Workspace..., int64_t count)>;

  static std::optional<SyevBatched> if_present() {
    try {
      return SyevBatched{};
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  Function<void, void*, size_t, void*, size_t, int*> solve{"cusolverDnXsyevBatched"};
  Function<const void, size_t*, size_t*> size{"cusolverDnXsyevBatched_bufferSize"};
#if CUSOLVER_VERSION >= 11701
  static_assert(std::is_same_v<decltype(solve), Bound<decltype(&::cusolverDnXsyevBatched)>>);
  static_assert(
      std::is_same_v<decltype(size), Bound<decltype(&::cusolverDnXsyevBatched_bufferSize)>>);
#endif
};

// Each name is also the symbol that is looked up, so a name with a _v2 form must be given in full.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_ONE(member, name) Bound<decltype(&::name)> member{#name};
#define SLUICE_EACH(member, s, d, c, z)                                               \
  Bound<Pick<decltype(&::s), decltype(&::d), decltype(&::c), decltype(&::z)>> member{ \
      std::array{#s, #d, #c, #z}[kIndex]};
#define SLUICE_NAMED(member, library, real, complex) \
  SLUICE_EACH(member, library##S##real, library##D##real, library##C##complex, library##Z##complex)
#define SLUICE_BLAS(member, name) SLUICE_NAMED(member, cublas, name, name)
#define SLUICE_SOLVER(member, name) SLUICE_NAMED(member, cusolverDn, name, name)
// A routine, and as member_size the function that says how much workspace the routine needs.
#define SLUICE_SIZED(real, complex)             \
  SLUICE_NAMED(real, cusolverDn, real, complex) \
  SLUICE_NAMED(real##_size, cusolverDn, real##_bufferSize, complex##_bufferSize)
// NOLINTEND(bugprone-macro-parentheses)

/// The functions of cuBLAS and cuSOLVER for elements of type T. For a real T, `dotc` and `herk` are
/// `dot` and `syrk`.
template <class T>
struct Libraries {
  static constexpr bool kIsComplex = !std::is_floating_point_v<T>;
  using Real = std::conditional_t<sizeof(T) == sizeof(float) * (kIsComplex ? 2 : 1), float, double>;
  /// Its Precision.
  static constexpr std::size_t kIndex =
      (kIsComplex ? 2 : 0) + (std::is_same_v<Real, float> ? 0 : 1);
  template <class... Types>
  using Pick = std::tuple_element_t<kIndex, std::tuple<Types...>>;

  static constexpr std::array kDataTypes{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  static constexpr cudaDataType kDataType = kDataTypes[kIndex];
  static constexpr cudaDataType kRealType = kDataTypes[kIndex % 2];
  /// The conjugate transpose.
  static constexpr cublasOperation_t kAdjoint = kIsComplex ? CUBLAS_OP_C : CUBLAS_OP_T;
  static constexpr T kZero{};
  static constexpr T kOne = [] {
    if constexpr (kIsComplex) {
      return T{1, 0};
    } else {
      return T{1};
    }
  }();

  SLUICE_ONE(set_pointer_mode, cublasSetPointerMode_v2)
  SLUICE_BLAS(gemm, gemm_v2)
  SLUICE_BLAS(gemm_batched, gemmBatched)
  SLUICE_BLAS(gemm_strided, gemmStridedBatched)
  SLUICE_BLAS(gemv, gemv_v2)
  SLUICE_BLAS(axpy, axpy_v2)
  SLUICE_NAMED(dot, cublas, dot_v2, dotu_v2)
  SLUICE_NAMED(dotc, cublas, dot_v2, dotc_v2)
  SLUICE_EACH(nrm2, cublasSnrm2_v2, cublasDnrm2_v2, cublasScnrm2_v2, cublasDznrm2_v2)
  SLUICE_BLAS(trsm, trsm_v2)
  SLUICE_BLAS(trsm_batched, trsmBatched)
  SLUICE_BLAS(syrk, syrk_v2)
  SLUICE_NAMED(herk, cublas, syrk_v2, herk_v2)
  SLUICE_BLAS(geam, geam)
  SLUICE_BLAS(getrf_batched, getrfBatched)
  SLUICE_BLAS(getrs_batched, getrsBatched)
  SLUICE_BLAS(geqrf_batched, geqrfBatched)
  SLUICE_BLAS(gels_batched, gelsBatched)

  SLUICE_SIZED(potrf, potrf)
  SLUICE_SOLVER(potrf_batched, potrfBatched)
  SLUICE_SOLVER(potrs, potrs)
  SLUICE_SIZED(getrf, getrf)
  SLUICE_SOLVER(getrs, getrs)
  SLUICE_SIZED(geqrf, geqrf)
  SLUICE_SIZED(ormqr, unmqr)
  SLUICE_SIZED(syevd, heevd)
  SLUICE_SIZED(syevj, heevj)
  SLUICE_SIZED(gesvdj, gesvdj)
  SLUICE_ONE(create_syevj_info, cusolverDnCreateSyevjInfo)
  SLUICE_ONE(destroy_syevj_info, cusolverDnDestroySyevjInfo)
  SLUICE_ONE(create_gesvdj_info, cusolverDnCreateGesvdjInfo)
  SLUICE_ONE(destroy_gesvdj_info, cusolverDnDestroyGesvdjInfo)
  SLUICE_ONE(create_params, cusolverDnCreateParams)
  SLUICE_ONE(destroy_params, cusolverDnDestroyParams)
  std::optional<SyevBatched> syev_batched = SyevBatched::if_present();
};

#undef SLUICE_ONE
#undef SLUICE_EACH
#undef SLUICE_NAMED
#undef SLUICE_BLAS
#undef SLUICE_SOLVER
#undef SLUICE_SIZED

}  // namespace sluice::linalg::cuda
