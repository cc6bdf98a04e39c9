#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>

#include "support/backoff.h"
#include "support/eager_lock.h"
#include "support/lifetime.h"
#include "support/thread.h"

namespace sluice {

/// What becomes of a job if not even one thread can be started for it.
enum class WithoutThreads { fail, run_on_poster };

/// Threads for the runtime's own short jobs, which they take oldest first. They start with the
/// first job, sleep soon after the last, and never end, so this must not be destroyed once it has
/// been used. Thread safe.
template <class Job>
class Helpers : Immovable {
 public:
  Helpers(const char* name, std::size_t count, WithoutThreads fallback = WithoutThreads::fail)
      : name_(name), count_(count), fallback_(fallback) {}

  [[nodiscard]] std::size_t count() const { return count_; }

  /// `job.run()` is called `times` times, side by side if there are threads to spare.
  void post(const Job& job, std::size_t times = 1) {
    auto lock = lock_eagerly(mutex_);
    if (started_ == 0) start();
    if (started_ == 0) {
      lock.unlock();
      while (times-- > 0) job.run();
      return;
    }
    jobs_.insert(jobs_.end(), times, job);
    has_work_.store(true, std::memory_order_relaxed);
    const bool enough_are_awake = spinning_ >= times;
    lock.unlock();
    if (enough_are_awake) return;
    times == 1 ? was_posted_.notify_one() : was_posted_.notify_all();
  }

 private:
  // Longer than the gaps in a run of jobs, and about what it takes to wake a thread.
  static constexpr std::chrono::microseconds kSpin{100};

  /// As many as can be had.
  void start() {
    const auto body = [this] { work(); };
    if (fallback_ == WithoutThreads::fail) {
      pthread_detach(start_thread(name_, stack::Use::runtime, body));
      ++started_;
    }
    for (; started_ < count_; ++started_) {
      const auto thread = try_start_thread(name_, stack::Use::runtime, body);
      if (!thread) return;
      pthread_detach(*thread);
    }
  }

  [[noreturn]] void work() {
    for (;;) take().run();
  }

  Job take() {
    auto lock = lock_eagerly(mutex_);
    while (jobs_.empty()) {
      ++spinning_;
      lock.unlock();
      const bool elected = spin();
      lock = lock_eagerly(mutex_);
      --spinning_;
      if (!elected) was_posted_.wait(lock, [this] { return !jobs_.empty(); });
    }
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    has_work_.store(!jobs_.empty(), std::memory_order_relaxed);
    // Several jobs may have been posted on the strength of this one spinner.
    if (!jobs_.empty() && spinning_ == 0) was_posted_.notify_one();
    return job;
  }

  /// Only one spinner at a time is to go for the lock, which the poster needs too.
  bool spin() {
    for (const Backoff backoff; !has_work_.load(std::memory_order_relaxed) ||
                                !has_work_.exchange(false, std::memory_order_relaxed);
         backoff.pause()) {
      if (backoff.has_lasted(kSpin)) return false;
    }
    return true;
  }

  const char* const name_;
  const std::size_t count_;
  const WithoutThreads fallback_;
  std::atomic<bool> has_work_{false};  // Relaxed: a hint, so that spinning needs no lock.
  std::mutex mutex_;                   // Guards all that follows.
  std::condition_variable was_posted_;
  std::deque<Job> jobs_;
  std::size_t started_ = 0;
  std::size_t spinning_ = 0;
};

}  // namespace sluice
