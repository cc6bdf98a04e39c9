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
class Crew {
 public:
  /// `body` should return when it is out of work and a stop is requested.
  void start(const char* name, std::function<void(const std::stop_token&)> body);

  /// Not counting those that were dismissed.
  [[nodiscard]] std::size_t size() const { return threads_.size(); }

  /// Blocks, without the lock, until the threads have ended. New ones can start meanwhile.
  void dismiss(std::unique_lock<std::mutex> lock, std::condition_variable& where_they_sleep);

 private:
  std::stop_source stop_;
  std::vector<pthread_t> threads_;
};

}  // namespace sluice
