#pragma once

#include <optional>
#include <utility>

#include "support/lifetime.h"

namespace sluice::backend::host {

/// Says, while it lives, which host device's kernel the calling thread is running.
class ExecutingDevice : Immovable {
 public:
  explicit ExecutingDevice(std::optional<int> device) : outer_(std::exchange(current_, device)) {}
  ~ExecutingDevice() { current_ = outer_; }

  static std::optional<int> current() { return current_; }

 private:
  static inline thread_local std::optional<int> current_;
  std::optional<int> outer_;
};

}  // namespace sluice::backend::host
