#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>

#include "support/lifetime.h"

namespace sluice {

/// Threads for target tasks that run on the host. They start as needed and sleep when idle.
class Workers : Immovable {
 public:
  void post(std::function<void()> job);

 private:
  [[noreturn]] void work();

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable posted_;
  std::deque<std::function<void()>> jobs_;
  std::size_t threads_ = 0;
  std::size_t busy_threads_ = 0;
};

}  // namespace sluice
