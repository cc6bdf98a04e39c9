#include "backend/cuda/context.h"

#include "support/error.h"
#include "support/options.h"
#include "support/text.h"
#include "support/thread.h"

namespace sluice::backend::cuda {

CUcontext Context::handle() {
  if (!in_use_.load(std::memory_order_acquire)) std::call_once(retained_, [this] { retain(); });
  return handle_;
}

bool Context::was_reset() const {
  if (!in_use_.load(std::memory_order_acquire)) return false;
  unsigned long long id = 0;
  const CUresult result = driver().cuCtxGetId(handle_, &id);
  return result == CUDA_ERROR_CONTEXT_IS_DESTROYED || (result == CUDA_SUCCESS && id != id_);
}

void Context::retain() {
  const SignalsBlocked for_the_drivers_threads;
  if (is_primary_) {
    check_creation(driver().cuDevicePrimaryCtxRetain(&handle_, device_),
                   "cuDevicePrimaryCtxRetain");
  } else {
    check_creation(driver().create_context(&handle_, 0, device_), "cuCtxCreate");
    check(driver().cuCtxPopCurrent(nullptr), "cuCtxPopCurrent");
  }
  check(driver().cuCtxGetId(handle_, &id_), "cuCtxGetId");
  set_limit(CU_LIMIT_STACK_SIZE, options().stack_bytes, "LIBOMPTARGET_STACK_SIZE");
  set_limit(CU_LIMIT_MALLOC_HEAP_SIZE, options().heap_bytes, "LIBOMPTARGET_HEAP_SIZE");
  in_use_.store(true, std::memory_order_release);
}

void Context::check_creation(CUresult result, const char* call) const {
  try {
    check(result, call);
  } catch (const Error& error) {
    int mode = CU_COMPUTEMODE_DEFAULT;
    driver().cuDeviceGetAttribute(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, device_);
    if (mode == CU_COMPUTEMODE_PROHIBITED) {
      throw Error(error.cause(), error.what(),
                  "; the GPU's compute mode is 'prohibited', so no process may use it");
    }
    // Older drivers give the second result for a GPU that is taken.
    const bool is_taken =
        result == CUDA_ERROR_DEVICE_UNAVAILABLE || result == CUDA_ERROR_INVALID_DEVICE;
    if (mode != CU_COMPUTEMODE_EXCLUSIVE_PROCESS || !is_taken) throw;
    throw Error(error.cause(), error.what(),
                "; the GPU is in exclusive mode and another process is using it. Give each process "
                "a GPU of its own, with SLUICE_DEVICE_BY_RANK=1 or CUDA_VISIBLE_DEVICES");
  }
}

void Context::set_limit(CUlimit limit, std::optional<std::size_t> bytes, const char* option) const {
  if (!bytes) return;
  CUcontext outer = nullptr;
  driver().cuCtxGetCurrent(&outer);
  driver().cuCtxSetCurrent(handle_);
  const CUresult result = driver().cuCtxSetLimit(limit, *bytes);
  driver().cuCtxSetCurrent(outer);
  check(result, concat("setting ", option, '=', *bytes).c_str());
}

bool Context::is_finished(CUresult result, const char* call) const {
  if (result == CUDA_ERROR_NOT_READY) return false;
  // Once the driver has shut down at exit, nothing is left to wait for.
  if (result != CUDA_ERROR_DEINITIALIZED) check(result, call);
  // The driver writes out what kernels printed at a synchronisation, but not at a query.
  if (CUevent event = never_recorded_.load(std::memory_order_acquire)) {
    driver().cuEventSynchronize(event);
  }
  return true;
}

void Context::expect_printing() {
  std::call_once(printing_, [this] {
    const Current current(*this);
    CUevent event = nullptr;
    check(driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
    never_recorded_.store(event, std::memory_order_release);
  });
}

void Context::try_to_enlarge_stack(std::size_t bytes) {
  if (options().stack_bytes) return;
  const Current current(*this);
  std::size_t present = 0;
  check(driver().cuCtxGetLimit(&present, CU_LIMIT_STACK_SIZE), "cuCtxGetLimit");
  if (present < bytes) driver().cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes);
}

Context::Current::Current(Context& context) {
  CUcontext wanted = context.handle();
  driver().cuThreadExchangeStreamCaptureMode(&other_mode_);
  // A failure here comes back from the call that needs the context, which names it better.
  if (driver().cuCtxGetCurrent(&outer_) != CUDA_SUCCESS || outer_ == wanted) return;
  driver().cuCtxSetCurrent(wanted);
  // To the CUDA runtime, no context and device 0 are the same, so that one may stay current.
  restore_ = outer_ != nullptr || context.number_ != 0;
}

Context::Current::~Current() {
  driver().cuThreadExchangeStreamCaptureMode(&other_mode_);
  if (restore_) driver().cuCtxSetCurrent(outer_);
}

}  // namespace sluice::backend::cuda
