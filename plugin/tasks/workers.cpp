#include "tasks/workers.h"

#include <algorithm>
#include <thread>

#include "support/thread.h"

namespace sluice {

void Workers::post(std::function<void()> job) {
  static const std::size_t kMostThreads = std::max(16U, std::thread::hardware_concurrency());
  const std::lock_guard lock(mutex_);
  if (busy_threads_ + jobs_.size() >= threads_ && threads_ < kMostThreads) {
    pthread_detach(start_thread("sluice-worker", [this] { work(); }));
    ++threads_;
  }
  jobs_.push_back(std::move(job));
  posted_.notify_one();
}

void Workers::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    posted_.wait(lock, [this] { return !jobs_.empty(); });
    ++busy_threads_;
    {
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
    lock.lock();
    --busy_threads_;
  }
}

}  // namespace sluice
