#pragma once

#include <atomic>
#include <deque>

#include "support/thread.h"

namespace sluice {

/// Threads that take jobs oldest first. They start with the first job, so the pool must not be
/// destroyed once it has been used, unless it was stopped. Thread safe.
///
/// A pool for the runtime's own jobs starts all its threads at once, and they
/// spin a little before they sleep. One that runs the program's code adds a thread when all are
/// busy.
class ThreadPool : Immovable {
 public:
  using Job = std::function<void()>;
  /// What becomes of a job if not even one thread can be started for it.
  enum class WithoutThreads { fail, run_on_poster };

  explicit ThreadPool(const char* name, std::size_t most_threads = 1,
                      stack::Use use = stack::Use::runtime,
                      WithoutThreads fallback = WithoutThreads::fail)
      : most_threads_(most_threads), use_(use), fallback_(fallback), threads_(name, use) {}

  [[nodiscard]] std::size_t most_threads() const { return most_threads_; }

  /// The job is called `times` times, side by side if there are threads to spare.
  void post(Job job, std::size_t times = 1);
  /// Blocks until the jobs are done and the threads have ended. The next job starts new ones.
  void stop_threads() { threads_.stop(std::unique_lock(mutex_), was_posted_); }

 private:
  struct Posted {
    Job job;
    std::size_t calls_left;
  };

  void work(const std::stop_token& stop);
  // These need the lock. `spin` releases it for a while.
  void add_threads();
  Job take_oldest();
  bool spin(std::unique_lock<std::mutex>& lock);

  const std::size_t most_threads_;
  const stack::Use use_;
  const WithoutThreads fallback_;
  std::atomic<bool> has_work_{false};  // Relaxed: a hint, so that spinning needs no lock.
  std::mutex mutex_;                   // Guards all that follows.
  std::condition_variable was_posted_;
  std::deque<Posted> jobs_;
  ThreadGroup threads_;
  std::size_t busy_ = 0;
  std::size_t spinning_ = 0;
};

}  // namespace sluice
