#include "resources/queue.h"

#include <algorithm>

#include "support/backoff.h"
#include "support/small_vector.h"

namespace sluice {

Mark Queue::submit_wait(const void* audience, Mark other) {
  const Recorded recorded = other.queue->event_covering(other.count);
  return submit(audience, [&](backend::Queue& native) {
    if (!recorded.event) return;
    native.wait(**recorded.event);
    stats::add(stats::Counter::device_waits);
  });
}

Mark Queue::fence() {
  Lock lock(mutex_);
  const Mark mark{.queue = this, .count = ++submitted_};
  record_tail();
  if (mark.count % kOperationsPerPoll == 0) catch_up(std::move(lock));
  return mark;
}

void Queue::keep(std::uint64_t count, std::shared_ptr<const void> resource) {
  const std::lock_guard lock(mutex_);
  if (finished_count() >= count) return;
  if (!kept_.empty() && kept_.back().resource == resource) {
    kept_.back().count = std::max(kept_.back().count, count);
  } else if (kept_.empty() || kept_.back().count <= count) {
    kept_.push_back({.count = count, .resource = std::move(resource)});
  } else {
    kept_.insert(std::ranges::upper_bound(kept_, count, {}, &Kept::count),
                 {.count = count, .resource = std::move(resource)});
  }
}

std::shared_ptr<const Buffer> Queue::shared_buffer(const std::function<Buffer()>& allocate) {
  Lock lock(mutex_);
  if (auto existing = shared_buffer_.lock()) return existing;
  lock.unlock();  // Allocation may wait for this queue to give memory back.
  auto buffer = std::make_shared<const Buffer>(allocate());
  lock.lock();
  shared_buffer_ = buffer;
  return buffer;
}

void Queue::poll() {
  // A submitter can hold the lock for as long as the driver's own queue is full.
  Lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  const std::uint64_t count = query();
  retire(count, std::move(lock));
}

void Queue::synchronize(std::uint64_t count) {
  const Recorded recorded = event_covering(count);
  if (!recorded.event) return;
  stats::add(stats::Counter::host_waits);
  (*recorded.event)->synchronize();
  retire(recorded.count, Lock(mutex_));
}

void Queue::drain() {
  tail().wait();
  for (const Backoff backoff; retiring_.load(std::memory_order_acquire) > 0;) backoff.pause();
}

void Queue::protect(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  if (count == submitted_) tail_protected_ = true;
}

Mark Queue::tail() {
  const std::lock_guard lock(mutex_);
  return {.queue = this, .count = submitted_};
}

// Once more work follows, an event can no longer be put at the present tail.
void Queue::prepare_for(const void* audience) {
  if (tail_protected_ || audience != last_audience_) record_tail();
  tail_protected_ = false;
  last_audience_ = audience;
}

void Queue::record_tail() {
  if (finished_count() == submitted_) return;
  if (!recorded_.empty() && recorded_.back().count == submitted_) return;
  auto event = std::make_shared<const EventPool::Lease>(events_.acquire());
  native_->record(**event);
  recorded_.push_back({.count = submitted_, .event = std::move(event)});
}

std::uint64_t Queue::query() {
  if (finished_count() == submitted_) return submitted_;
  const bool tail_recorded = !recorded_.empty() && recorded_.back().count == submitted_;
  if (!tail_recorded && native_->finished()) return submitted_;
  const auto pending = std::ranges::partition_point(
      recorded_, [](const Recorded& recorded) { return (*recorded.event)->finished(); });
  return pending == recorded_.begin() ? 0 : std::prev(pending)->count;
}

// A queue that never runs dry would otherwise never be seen to finish anything.
void Queue::catch_up(Lock lock) {
  const std::uint64_t count = query();
  if (count < submitted_) record_tail();
  retire(count, std::move(lock));
}

void Queue::retire(std::uint64_t count, Lock lock) {
  if (count <= finished_count()) return;
  retiring_.fetch_add(1, std::memory_order_relaxed);
  finished_.store(count, std::memory_order_release);
  while (!recorded_.empty() && recorded_.front().count <= count) recorded_.pop_front();
  SmallVector<std::shared_ptr<const void>, 16> released;
  while (!kept_.empty() && kept_.front().count <= count) {
    released.push_back(std::move(kept_.front().resource));
    kept_.pop_front();
  }
  lock.unlock();
  released.clear();
  retiring_.fetch_sub(1, std::memory_order_release);
}

Queue::Recorded Queue::event_covering(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  if (finished_count() >= count) return {};
  if (recorded_.empty() || recorded_.back().count < count) record_tail();
  if (recorded_.back().count == count) return recorded_.back();
  return *std::ranges::lower_bound(recorded_, count, {}, &Recorded::count);
}

}  // namespace sluice
