#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "backend/cuda/driver.h"
#include "support/address.h"
#include "support/lifetime.h"

namespace sluice::backend::cuda {

inline CUdeviceptr device_pointer(const void* pointer) { return address_of(pointer); }

/// The primary context of a GPU, which the CUDA runtime and its libraries share, or a further one
/// if the GPU is split. It is made at the first use, since that takes time and memory, and never
/// ends.
class Context : Immovable {
 public:
  /// `number` counts the contexts of all GPUs.
  Context(CUdevice device, int number, bool is_primary)
      : device_(device), number_(number), is_primary_(is_primary) {}

  CUcontext handle();
  /// Does not make it.
  [[nodiscard]] bool is(CUcontext other) const {
    return in_use_.load(std::memory_order_acquire) && handle_ == other;
  }
  [[nodiscard]] bool shares_gpu_with(const Context& other) const {
    return device_ == other.device_;
  }
  /// Whether cudaDeviceReset has destroyed it since its first use.
  [[nodiscard]] bool was_reset() const;
  void check(CUresult result, const char* call) const { cuda::check(result, call, number_); }
  /// Interprets the result of a stream or event query. What finished kernels printed comes out.
  [[nodiscard]] bool is_finished(CUresult result, const char* call) const;
  /// Says that a kernel may call printf, which makes finished queries dearer from now on.
  void expect_printing();
  /// Gives each thread at least so much stack, unless the user has chosen or memory is short. May
  /// wait for the device.
  void try_to_enlarge_stack(std::size_t bytes);

  /// Makes the context current while it lives, and leaves the caller's device as it was. Meanwhile
  /// the thread's calls do not spoil a graph that the program is capturing.
  class Current : Immovable {
   public:
    explicit Current(Context& context);
    ~Current();

   private:
    CUcontext outer_ = nullptr;
    bool restore_ = false;
    CUstreamCaptureMode other_mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
  };

 private:
  void retain();
  void check_creation(CUresult result, const char* call) const;
  void set_limit(CUlimit limit, std::optional<std::size_t> bytes, const char* option) const;

  const CUdevice device_;
  const int number_;
  const bool is_primary_;
  std::once_flag retained_;
  CUcontext handle_ = nullptr;       // handle_ and id_ are written under retained_.
  unsigned long long id_ = 0;        // A reset keeps the handle, but not this.
  std::atomic<bool> in_use_{false};  // Its release store publishes handle_ and id_.
  std::once_flag printing_;
  std::atomic<CUevent> never_recorded_{nullptr};  // Release and acquire publish the event.
};

}  // namespace sluice::backend::cuda
