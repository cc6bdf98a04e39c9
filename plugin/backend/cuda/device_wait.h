#pragma once

#include <mutex>

#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// Waits for all work in a context by freeing a few bytes. cuCtxSynchronize would spoil a graph
/// that the program is capturing, which cuMemFree does not. Thread safe.
class DeviceWait : Immovable {
 public:
  explicit DeviceWait(Context& context) : context_(context) {}

  /// Sets the bytes aside while there are some to be had. The context has to be current.
  void prepare();
  /// False if there were none.
  [[nodiscard]] bool try_wait();

 private:
  Context& context_;
  std::once_flag prepared_;
  std::mutex mutex_;
  CUdeviceptr spare_ = 0;  // Written under prepared_, and from then on guarded by mutex_.
};

}  // namespace sluice::backend::cuda
