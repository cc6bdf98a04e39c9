#pragma once

#include <atomic>

#include "support/backoff.h"

namespace sluice {

/// For a lock that is held for less time than it takes to fall asleep on it. It costs one atomic
/// operation, where a mutex costs two.
class SpinLock {
 public:
  void lock() {
    while (is_held_.test_and_set(std::memory_order_acquire)) [[unlikely]]
      wait();
  }
  void unlock() { is_held_.clear(std::memory_order_release); }

 private:
  [[gnu::noinline]] void wait() const {
    for (const Backoff backoff; is_held_.test(std::memory_order_relaxed);) backoff.pause();
  }

  std::atomic_flag is_held_;  // Release and acquire pass on what the lock guards.
};

}  // namespace sluice
