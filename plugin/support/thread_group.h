#pragma once

#include <pthread.h>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <vector>

namespace sluice {

/// Threads that start on demand and may run the program's code. They can be dismissed, because
/// libomp crashes if it shuts down while a thread that it knows is alive. Guarded by its owner's
/// mutex.
class ThreadGroup {
 public:
  /// Should return when it is out of work and a stop is requested.
  using Body = std::function<void(const std::stop_token&)>;

  void start(const char* name, Body body);
  /// For a thread that the owner can do without; see `try_start_thread`.
  bool try_start(const char* name, Body body);

  /// Not counting those that were dismissed.
  [[nodiscard]] std::size_t size() const { return threads_.size(); }

  /// Blocks, without the lock, until the threads have ended. New ones can start meanwhile.
  void dismiss(std::unique_lock<std::mutex> lock, std::condition_variable& where_they_sleep);

 private:
  [[nodiscard]] std::function<void()> prepare(Body body);

  std::stop_source stop_;
  std::vector<pthread_t> threads_;
};

}  // namespace sluice
