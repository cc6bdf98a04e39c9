#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "support/lifetime.h"

namespace sluice::backend::host {

/// What the code in a host device's kernel can ask about where it runs.
struct KernelPlace {
  int device = 0;
  const char* region = "";           // For messages.
  std::span<std::byte> team_memory;  // Its dynamic shared memory.
};

/// Says, while it lives, which host device's kernel the calling thread is running.
class ExecutingDevice : Immovable {
 public:
  explicit ExecutingDevice(std::optional<KernelPlace> place)
      : outer_(std::exchange(current_, place)) {}
  ~ExecutingDevice() { current_ = outer_; }

  static std::optional<KernelPlace> current() { return current_; }

 private:
  static thread_local constinit std::optional<KernelPlace> current_;
  std::optional<KernelPlace> outer_;
};

inline thread_local constinit std::optional<KernelPlace> ExecutingDevice::current_;

}  // namespace sluice::backend::host
