#include "tasks/join.h"

#include "support/stats.h"

namespace sluice {

void Join::expect() {
  const std::lock_guard lock(mutex_);
  ++not_enqueued_;
  idle_.store(false, std::memory_order_relaxed);
}

void Join::arrive(Mark mark) {
  const std::lock_guard lock(mutex_);
  marks_.add(mark);
  if (--not_enqueued_ == 0) all_enqueued_.notify_all();
}

void Join::wait() {
  if (idle_.load(std::memory_order_acquire)) return;
  std::unique_lock lock(mutex_);
  if (not_enqueued_ > 0) stats::add(stats::Counter::host_waits);
  all_enqueued_.wait(lock, [this] { return not_enqueued_ == 0; });
  const MarkSet marks = marks_;
  lock.unlock();
  for (const Mark mark : marks) mark.wait();
  lock.lock();
  marks_.drop_known_reached();
  if (not_enqueued_ == 0 && marks_.empty()) idle_.store(true, std::memory_order_release);
}

}  // namespace sluice
