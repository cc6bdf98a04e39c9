#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

CUcontext Context::handle() {
  std::call_once(retained_, [this] {
    check(driver().cuDevicePrimaryCtxRetain(&handle_, device_), "cuDevicePrimaryCtxRetain");
  });
  return handle_;
}

bool Context::is_finished(CUresult result, const char* call) const {
  if (result == CUDA_ERROR_NOT_READY) return false;
  // Once the driver has shut down at exit, nothing is left to wait for.
  if (result != CUDA_ERROR_DEINITIALIZED) check(result, call);
  return true;
}

Context::Current::Current(Context& context) {
  CUcontext wanted = context.handle();
  // A failure here comes back from the call that needs the context, which names it better.
  if (driver().cuCtxGetCurrent(&outer_) != CUDA_SUCCESS || outer_ == wanted) return;
  driver().cuCtxSetCurrent(wanted);
  // To the CUDA runtime, no context and device 0 are the same, so that one may stay current.
  restore_ = outer_ != nullptr || context.ordinal_ != 0;
}

Context::Current::~Current() {
  if (restore_) driver().cuCtxSetCurrent(outer_);
}

}  // namespace sluice::backend::cuda
