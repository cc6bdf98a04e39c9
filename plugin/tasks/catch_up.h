#pragma once

#include <atomic>
#include <cstdint>

#include "support/backoff.h"

namespace sluice {

/// Counts the held children of one parent that another thread is enqueueing, one after the other.
///
/// A held task's successors are held too. A parent that made them faster than that thread enqueues
/// them would keep this up to the end of its loop, long after the cause has gone.
class CatchUp {
 public:
  void note_woken() { woken_.fetch_add(1, std::memory_order_relaxed); }
  /// After `note_woken` for the tasks that this one wakes.
  void note_stepped() { stepped_.fetch_add(1, std::memory_order_relaxed); }

  /// For the parent: blocks until no woken task is left. It gives up if one takes `patience`, as
  /// that may be waiting for the device, and then does not wait for the same one again.
  void wait(Backoff::Clock::duration patience) {
    Backoff backoff;
    for (std::uint64_t seen = stalled_at_;; backoff.pause()) {
      const std::uint64_t stepped = stepped_.load(std::memory_order_relaxed);
      if (stepped == woken_.load(std::memory_order_relaxed) || stepped == stalled_at_) return;
      if (stepped != seen) {
        seen = stepped;
        backoff = {};
      } else if (backoff.has_lasted(patience)) {
        stalled_at_ = stepped;
      }
    }
  }

 private:
  // Relaxed: they only pace the parent.
  std::atomic<std::uint64_t> woken_{0};
  std::atomic<std::uint64_t> stepped_{0};
  std::uint64_t stalled_at_ = UINT64_MAX;  // Only the parent uses it.
};

}  // namespace sluice
