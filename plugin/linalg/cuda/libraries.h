#pragma once

#include <optional>

#include "backend/cuda/library_handles.h"
#include "linalg/entry.h"

namespace sluice::linalg::cuda {

/// The functions of cuBLAS and cuSOLVER. They take only integers and pointers, so they can be
/// called with a list of words, and the build needs neither library's header.
struct Libraries {
  static Entry blas(const char* pattern) {
    return {backend::cuda::load_library(backend::Library::blas), pattern, "SD"};
  }
  static Entry solver(const char* pattern) {
    return {backend::cuda::load_library(backend::Library::solver), pattern, "SD"};
  }

  /// A routine, and the function that says how much workspace it needs.
  struct Sized {
    explicit Sized(const char* pattern)
        : run(solver(pattern)), size(solver(concat(pattern, "_bufferSize").c_str())) {}

    Entry run;
    Entry size;
  };

  /// The functions that make and destroy a routine's object of settings.
  struct Settings {
    explicit Settings(const char* type)
        : create(solver(concat("cusolverDnCreate", type).c_str())),
          destroy(solver(concat("cusolverDnDestroy", type).c_str())) {}

    Entry create;
    Entry destroy;
  };

  static std::optional<Sized> if_present(const char* pattern) {
    try {
      return Sized(pattern);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  Entry set_pointer_mode = blas("cublasSetPointerMode_v2");
  Entry gemm = blas("cublas?gemm_v2");
  Entry gemm_batched = blas("cublas?gemmBatched");
  Entry gemm_strided = blas("cublas?gemmStridedBatched");
  Entry gemv = blas("cublas?gemv_v2");
  Entry axpy = blas("cublas?axpy_v2");
  Entry dot = blas("cublas?dot_v2");
  Entry nrm2 = blas("cublas?nrm2_v2");
  Entry trsm = blas("cublas?trsm_v2");
  Entry syrk = blas("cublas?syrk_v2");
  Entry geam = blas("cublas?geam");
  Entry gels_batched = blas("cublas?gelsBatched");

  Sized potrf{"cusolverDn?potrf"};
  Entry potrf_batched = solver("cusolverDn?potrfBatched");
  Entry potrs = solver("cusolverDn?potrs");
  Sized getrf{"cusolverDn?getrf"};
  Entry getrs = solver("cusolverDn?getrs");
  Sized geqrf{"cusolverDn?geqrf"};
  Sized ormqr{"cusolverDn?ormqr"};
  Sized syevd{"cusolverDn?syevd"};
  Sized syevj{"cusolverDn?syevj"};
  Sized gesvdj{"cusolverDn?gesvdj"};
  std::optional<Sized> syev_batched = if_present("cusolverDnXsyevBatched");  // Since CUDA 12.6.
  Settings syevj_settings{"SyevjInfo"};
  Settings gesvdj_settings{"GesvdjInfo"};
  Settings general_settings{"Params"};
};

}  // namespace sluice::linalg::cuda
