// A stream with a handle of each library, for the hand-written benchmarks of linear algebra.
#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include "by_hand.h"

namespace bench {

inline void check(cublasStatus_t status) { require(status == CUBLAS_STATUS_SUCCESS, "cuBLAS"); }
inline void check(cusolverStatus_t status) {
  require(status == CUSOLVER_STATUS_SUCCESS, "cuSOLVER");
}

constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kWithVectors = CUSOLVER_EIG_MODE_VECTOR;

template <class T>
void copy(T* to, const T* from, std::size_t count) {
  device_seconds([&] { check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault)); });
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* const array = device_array<T>(values.size());
  copy(array, values.data(), values.size());
  return array;
}

template <class T>
std::vector<T> download(const T* array, std::size_t count) {
  std::vector<T> values(count);
  copy(values.data(), array, count);
  return values;
}

template <class T>
T** address_list(T* first, long stride, int count) {
  std::vector<T*> list(count);
  for (int k = 0; k < count; ++k) list[k] = first + k * stride;
  return upload(list);
}

struct VendorLane {
  static constexpr int kWorkLength = 8 << 20;

  VendorLane() {
    check(cublasCreate(&blas));
    check(cublasSetStream(blas, stream));
    check(cusolverDnCreate(&solver));
    check(cusolverDnSetStream(solver, stream));
    check(cusolverDnCreateSyevjInfo(&jacobi));
  }

  /// The call for given matrices and eigenvalues, with its workspace ready.
  std::function<void(double*, double*)> syev_batched(int n, int* infos, int count) const {
    cusolverDnParams_t params;
    check(cusolverDnCreateParams(&params));
    std::size_t on_device = 0, on_host = 0;
    check(cusolverDnXsyevBatched_bufferSize(solver, params, kWithVectors, kLower, n, CUDA_R_64F,
                                            work, n, CUDA_R_64F, work, CUDA_R_64F, &on_device,
                                            &on_host, count));
    char* const device_work = device_array<char>(on_device);
    return [=, solver = solver, host_work = std::vector<char>(on_host + 1)](double* a,
                                                                            double* w) mutable {
      check(cusolverDnXsyevBatched(solver, params, kWithVectors, kLower, n, CUDA_R_64F, a, n,
                                   CUDA_R_64F, w, CUDA_R_64F, device_work, on_device,
                                   host_work.data(), on_host, infos, count));
    };
  }

  const cudaStream_t stream = new_stream();
  double* const work = device_array<double>(kWorkLength);
  int* const info = device_array<int>(1);
  cublasHandle_t blas;
  cusolverDnHandle_t solver;
  syevjInfo_t jacobi;
};

}  // namespace bench
