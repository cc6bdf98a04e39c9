#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "support/lifetime.h"

namespace sluice {

/// Lets a construct that is short of memory have the device's to itself, so that other threads can
/// neither keep it nor take it as it comes back. Thread safe.
class MemoryArbiter : Immovable {
  struct Leave {
    void operator()(MemoryArbiter* arbiter) const { arbiter->passes_.fetch_sub(1); }
  };

 public:
  /// A construct has one for as long as it has memory that it has yet to hand to a queue.
  using Pass = std::unique_ptr<MemoryArbiter, Leave>;

  /// For a construct that may take memory. Null while another is short of it.
  [[nodiscard]] Pass try_pass() {
    Pass granted = pass();
    if (someone_is_short_.load()) granted.reset();
    return granted;
  }

  /// For a construct that only gives memory back.
  [[nodiscard]] Pass pass() {
    passes_.fetch_add(1);
    return Pass(this);
  }

  /// Blocks until no pass is out, and runs `work` before another taker gets one. The caller must
  /// have none.
  Pass alone(const std::function<void()>& work);

 private:
  // Both sequentially consistent: each side writes one and then reads the other.
  std::atomic<std::size_t> passes_{0};
  std::atomic<bool> someone_is_short_{false};
  std::mutex turn_mutex_;  // Locked by the construct that is short of memory.
};

}  // namespace sluice
