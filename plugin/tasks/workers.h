#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>

#include "support/lifetime.h"
#include "support/thread_group.h"

namespace sluice {

/// Threads for target tasks that run on the host, and for library calls. They start as needed and
/// sleep when idle.
class Workers : Immovable {
 public:
  void post(std::function<void()> job);
  /// Blocks until the jobs are done and the threads have ended.
  void stop_threads() { threads_.dismiss(std::unique_lock(mutex_), posted_); }

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable posted_;
  std::deque<std::function<void()>> jobs_;
  ThreadGroup threads_;
  std::size_t busy_threads_ = 0;
};

}  // namespace sluice
