#pragma once

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <functional>

#include "../context.h"

namespace simulated::libraries {

/// What a handle of either library stands for.
struct Handle {
  /// These throw unless the handle's context is current.
  static Handle& of(cublasHandle_t handle);
  static Handle& of(cusolverDnHandle_t handle);

  /// Puts one operation on the stream, which calls `solve` for each problem, without the lock.
  void enqueue(int count, std::function<void(int problem)> solve) const;
  /// For the routines that block their caller.
  void wait() const;

  Context* context = &Context::current();
  CUstream stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
};

/// The objects of settings that some of cuSOLVER's routines take. They hold nothing.
using Settings = Handles<void*, int>;

cublasStatus_t blas_status(CUresult result);
cusolverStatus_t solver_status(CUresult result);

}  // namespace simulated::libraries
