#include "tasks/workers.h"

#include <algorithm>
#include <thread>

#include "support/thread.h"

namespace sluice {

void Workers::post(std::function<void()> job) {
  static const std::size_t kMostThreads = std::max(16U, std::thread::hardware_concurrency());
  const std::lock_guard lock(mutex_);
  const auto body = [this](const std::stop_token& stop) { work(stop); };
  if (threads_.size() == 0) {
    threads_.start("sluice-worker", body);
  } else if (busy_threads_ + jobs_.size() >= threads_.size() && threads_.size() < kMostThreads) {
    threads_.try_start("sluice-worker", body);
  }
  jobs_.push_back(std::move(job));
  posted_.notify_one();
}

void Workers::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  for (;;) {
    posted_.wait(lock, [&] { return !jobs_.empty() || stop.stop_requested(); });
    if (jobs_.empty()) return;
    ++busy_threads_;
    {
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      unbind_this_thread();
    }
    lock.lock();
    --busy_threads_;
  }
}

}  // namespace sluice
