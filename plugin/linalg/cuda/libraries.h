#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <optional>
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
#define SLUICE_BY_TYPE(member, for_float, for_double)                                          \
  Bound<std::conditional_t<kIsFloat, decltype(&::for_float), decltype(&::for_double)>> member{ \
      kIsFloat ? #for_float : #for_double};
// A routine, and as member_size the function that says how much workspace the routine needs.
#define SLUICE_SIZED(member, for_float, for_double) \
  SLUICE_BY_TYPE(member, for_float, for_double)     \
  SLUICE_BY_TYPE(member##_size, for_float##_bufferSize, for_double##_bufferSize)
// NOLINTEND(bugprone-macro-parentheses)

/// The functions of cuBLAS and cuSOLVER for elements of type T.
template <class T>
struct Libraries {
  static constexpr bool kIsFloat = std::is_same_v<T, float>;
  static constexpr cudaDataType kDataType = kIsFloat ? CUDA_R_32F : CUDA_R_64F;

  SLUICE_ONE(set_pointer_mode, cublasSetPointerMode_v2)
  SLUICE_BY_TYPE(gemm, cublasSgemm_v2, cublasDgemm_v2)
  SLUICE_BY_TYPE(gemm_batched, cublasSgemmBatched, cublasDgemmBatched)
  SLUICE_BY_TYPE(gemm_strided, cublasSgemmStridedBatched, cublasDgemmStridedBatched)
  SLUICE_BY_TYPE(gemv, cublasSgemv_v2, cublasDgemv_v2)
  SLUICE_BY_TYPE(axpy, cublasSaxpy_v2, cublasDaxpy_v2)
  SLUICE_BY_TYPE(dot, cublasSdot_v2, cublasDdot_v2)
  SLUICE_BY_TYPE(nrm2, cublasSnrm2_v2, cublasDnrm2_v2)
  SLUICE_BY_TYPE(trsm, cublasStrsm_v2, cublasDtrsm_v2)
  SLUICE_BY_TYPE(syrk, cublasSsyrk_v2, cublasDsyrk_v2)
  SLUICE_BY_TYPE(geam, cublasSgeam, cublasDgeam)
  SLUICE_BY_TYPE(gels_batched, cublasSgelsBatched, cublasDgelsBatched)

  SLUICE_SIZED(potrf, cusolverDnSpotrf, cusolverDnDpotrf)
  SLUICE_BY_TYPE(potrf_batched, cusolverDnSpotrfBatched, cusolverDnDpotrfBatched)
  SLUICE_BY_TYPE(potrs, cusolverDnSpotrs, cusolverDnDpotrs)
  SLUICE_SIZED(getrf, cusolverDnSgetrf, cusolverDnDgetrf)
  SLUICE_BY_TYPE(getrs, cusolverDnSgetrs, cusolverDnDgetrs)
  SLUICE_SIZED(geqrf, cusolverDnSgeqrf, cusolverDnDgeqrf)
  SLUICE_SIZED(ormqr, cusolverDnSormqr, cusolverDnDormqr)
  SLUICE_SIZED(syevd, cusolverDnSsyevd, cusolverDnDsyevd)
  SLUICE_SIZED(syevj, cusolverDnSsyevj, cusolverDnDsyevj)
  SLUICE_SIZED(gesvdj, cusolverDnSgesvdj, cusolverDnDgesvdj)
  SLUICE_ONE(create_syevj_info, cusolverDnCreateSyevjInfo)
  SLUICE_ONE(destroy_syevj_info, cusolverDnDestroySyevjInfo)
  SLUICE_ONE(create_gesvdj_info, cusolverDnCreateGesvdjInfo)
  SLUICE_ONE(destroy_gesvdj_info, cusolverDnDestroyGesvdjInfo)
  SLUICE_ONE(create_params, cusolverDnCreateParams)
  SLUICE_ONE(destroy_params, cusolverDnDestroyParams)
  std::optional<SyevBatched> syev_batched = SyevBatched::if_present();
};

#undef SLUICE_ONE
#undef SLUICE_BY_TYPE
#undef SLUICE_SIZED

}  // namespace sluice::linalg::cuda
