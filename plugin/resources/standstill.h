#pragma once

#include <atomic>
#include <chrono>

#include "support/backoff.h"

namespace sluice {

/// Keeps new work off a device's queues while one thread makes a call that waits for the whole
/// device. That call would otherwise wait for a new region, which may be waiting for the caller.
///
/// It has a deadline, since the call also waits for the program's own kernels, and those may be
/// waiting for the new work.
class Standstill {
 public:
  using Clock = std::chrono::steady_clock;

  /// False if another thread has one.
  [[nodiscard]] bool try_begin(Clock::time_point deadline) {
    Clock::time_point none;
    return deadline_.compare_exchange_strong(none, deadline);
  }
  /// Only the thread that has begun the standstill may call `set_deadline` and `end`.
  void set_deadline(Clock::time_point deadline) { deadline_.store(deadline); }
  void end() { deadline_.store({}); }

  [[nodiscard]] bool is_on() const {
    const Clock::time_point deadline = deadline_.load();
    return deadline != Clock::time_point() && Clock::now() < deadline;
  }
  void wait() const {
    for (const Backoff backoff; is_on();) backoff.pause();
  }

 private:
  // Zero if there is none. Sequentially consistent, like the count of queues: either the thread
  // that begins sees a new queue, or that queue's first user sees the deadline.
  std::atomic<Clock::time_point> deadline_;
};

}  // namespace sluice
