// The libraries' handles, and their objects of settings.
#include "handle.h"

#include <utility>

#include "../capture.h"
#include "operands.h"

namespace simulated::libraries {
namespace {

template <class Key>
CUresult create(Key* key) {
  const bool can_compute = has_lapack();
  return call([&] {
    rule(can_compute, "libopenblas.so.0 must be installed", CUDA_ERROR_NOT_INITIALIZED);
    *key = Handles<Key, Handle>::add(std::make_shared<Handle>());
  });
}

template <class Key>
CUresult destroy(Key key) {
  return call([&] { Handles<Key, Handle>::remove(key)->context->wait_for_all(); });
}

Handle& in_current_context(Handle& handle) {
  rule(handle.context == &Context::current(), "a handle's context must be current",
       CUDA_ERROR_INVALID_CONTEXT);
  return handle;
}

}  // namespace

Handle& Handle::of(cublasHandle_t handle) {
  return in_current_context(*Handles<cublasHandle_t, Handle>::get(handle));
}

Handle& Handle::of(cusolverDnHandle_t handle) {
  return in_current_context(*Handles<cusolverDnHandle_t, Handle>::get(handle));
}

void Handle::enqueue(int count, std::function<void(int)> solve) const {
  rule(count >= 0, "a batch's size must not be negative");
  Stream& target = Stream::for_work(stream);
  rule(&target.context == context, "a handle's stream must be of its context");
  target.submit({[count, solve = std::move(solve)] {
    for (int problem = 0; problem < count; ++problem) solve(problem);
  }});
}

void Handle::wait() const {
  require_not_capturing(Stream::of(stream));
  wait_for(Stream::of(stream).end());
  context->require_healthy();
}

cublasStatus_t blas_status(CUresult result) {
  if (result == CUDA_SUCCESS) return CUBLAS_STATUS_SUCCESS;
  if (result == CUDA_ERROR_INVALID_VALUE) return CUBLAS_STATUS_INVALID_VALUE;
  return result == CUDA_ERROR_NOT_SUPPORTED ? CUBLAS_STATUS_NOT_SUPPORTED
                                            : CUBLAS_STATUS_EXECUTION_FAILED;
}

cusolverStatus_t solver_status(CUresult result) {
  if (result == CUDA_SUCCESS) return CUSOLVER_STATUS_SUCCESS;
  return result == CUDA_ERROR_INVALID_VALUE ? CUSOLVER_STATUS_INVALID_VALUE
                                            : CUSOLVER_STATUS_EXECUTION_FAILED;
}

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) { return blas_status(create(handle)); }
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) { return blas_status(destroy(handle)); }

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return blas_status(call([&] { Handle::of(handle).stream = stream; }));
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return blas_status(call([&] { *mode = Handle::of(handle).pointer_mode; }));
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return blas_status(call([&] { Handle::of(handle).pointer_mode = mode; }));
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return solver_status(create(handle));
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return solver_status(destroy(handle));
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return solver_status(call([&] { Handle::of(handle).stream = stream; }));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SETTINGS(Name, Key)                                                              \
  cusolverStatus_t cusolverDnCreate##Name(Key* key) {                                    \
    return solver_status(                                                                \
        call([&] { *key = static_cast<Key>(Settings::add(std::make_shared<int>())); })); \
  }                                                                                      \
  cusolverStatus_t cusolverDnDestroy##Name(Key key) {                                    \
    return solver_status(call([&] { Settings::remove(key); }));                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
SETTINGS(SyevjInfo, syevjInfo_t)
SETTINGS(GesvdjInfo, gesvdjInfo_t)
SETTINGS(Params, cusolverDnParams_t)
#undef SETTINGS

}  // extern "C"
}  // namespace simulated::libraries
