#include "support/thread_pool.h"

#include <cassert>
#include <utility>

#include "support/backoff.h"
#include "support/processor.h"

namespace sluice {
namespace {

// The lock is held for less time than it takes to fall asleep on it, but a condition needs a mutex.
std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  constexpr int kAttempts = 500;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
    processor::pause();
  }
  return std::unique_lock(mutex);
}

}  // namespace

void ThreadPool::post(Job job, std::size_t times) {
  assert(times > 0);
  auto lock = lock_eagerly(mutex_);
  add_threads();
  if (threads_.size() == 0) {
    lock.unlock();
    while (times-- > 0) job();
    return;
  }
  jobs_.push_back({.job = std::move(job), .calls_left = times});
  has_work_.store(true, std::memory_order_relaxed);
  const bool enough_are_awake = spinning_ >= times;
  lock.unlock();
  if (enough_are_awake) return;
  times == 1 ? was_posted_.notify_one() : was_posted_.notify_all();
}

void ThreadPool::add_threads() {
  if (use_ == stack::Use::runtime && threads_.size() > 0) return;
  const auto body = [this](const std::stop_token& stop) { work(stop); };
  const std::size_t wanted = use_ == stack::Use::runtime
                                 ? most_threads_
                                 : std::min(most_threads_, busy_ + jobs_.size() + 1);
  if (threads_.size() == 0 && fallback_ == WithoutThreads::fail) threads_.start(body);
  while (threads_.size() < wanted && threads_.try_start(body)) {
  }
}

// Each thread makes its own copy of a job, as it is slow to free what another thread has allocated.
ThreadPool::Job ThreadPool::take_oldest() {
  Posted& oldest = jobs_.front();
  if (--oldest.calls_left > 0) return oldest.job;
  Job job = std::move(oldest.job);
  jobs_.pop_front();
  return job;
}

void ThreadPool::work(const std::stop_token& stop) {
  for (auto lock = lock_eagerly(mutex_);; --busy_) {
    while (jobs_.empty()) {
      if (stop.stop_requested()) return;
      if (use_ == stack::Use::program || !spin(lock))
        was_posted_.wait(lock, [&] { return !jobs_.empty() || stop.stop_requested(); });
    }
    Job job = take_oldest();
    has_work_.store(!jobs_.empty(), std::memory_order_relaxed);
    // Several jobs may have been posted on the strength of this one spinner.
    if (!jobs_.empty() && spinning_ == 0) was_posted_.notify_one();
    ++busy_;
    lock.unlock();
    std::exchange(job, nullptr)();  // What it owns is destroyed without the lock, too.
    if (use_ == stack::Use::program) unbind_this_thread();
    lock = lock_eagerly(mutex_);
  }
}

// Returns whether a job has come. Only one spinner goes for the lock, which the poster needs too.
bool ThreadPool::spin(std::unique_lock<std::mutex>& lock) {
  // Longer than the gaps in a series of jobs, and about what it takes to wake a thread.
  constexpr std::chrono::microseconds kSpin{100};
  const auto is_elected = [this] {
    return has_work_.load(std::memory_order_relaxed) &&
           has_work_.exchange(false, std::memory_order_relaxed);
  };
  ++spinning_;
  lock.unlock();
  bool has_job = is_elected();
  for (const Backoff backoff; !has_job && !backoff.has_lasted(kSpin); has_job = is_elected())
    backoff.pause();
  lock = lock_eagerly(mutex_);
  --spinning_;
  return has_job;
}

}  // namespace sluice
