#include "backend/cuda/device_wait.h"

#include "backend/backend.h"

namespace sluice::backend::cuda {
namespace {

CUdeviceptr allocate_a_little() {
  CUdeviceptr address = 0;
  return driver().cuMemAlloc(&address, kAlignment) == CUDA_SUCCESS ? address : 0;
}

}  // namespace

void DeviceWait::prepare() {
  std::call_once(prepared_, [this] {
    // Never freed, so that the driver does not give up their page at each wait.
    static_cast<void>(allocate_a_little());
    spare_ = allocate_a_little();
  });
}

// A failure to free is a fault of the context, which the next wait for a queue reports.
bool DeviceWait::try_wait() {
  const Context::Current current(context_);
  prepare();
  const std::lock_guard lock(mutex_);
  if (spare_ == 0) spare_ = allocate_a_little();
  if (spare_ == 0) return false;
  driver().cuMemFree(spare_);
  spare_ = allocate_a_little();
  return true;
}

}  // namespace sluice::backend::cuda
