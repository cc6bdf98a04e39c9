#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "support/lifetime.h"

namespace sluice::backend::host {

/// What the code in a host device's kernel can ask about where it runs.
struct KernelContext {
  int device = 0;
  const char* region = "";           // For messages.
  std::span<std::byte> team_memory;  // Its dynamic shared memory.
};

/// Says, while it lives, which host device's kernel the calling thread is running.
class ExecutingDevice : Immovable {
 public:
  explicit ExecutingDevice(std::optional<KernelContext> kernel)
      : outer_(std::exchange(current_, kernel)) {}
  ~ExecutingDevice() { current_ = outer_; }

  static std::optional<KernelContext> current() { return current_; }

 private:
  static thread_local constinit std::optional<KernelContext> current_;
  std::optional<KernelContext> outer_;
};

inline thread_local constinit std::optional<KernelContext> ExecutingDevice::current_;

}  // namespace sluice::backend::host
