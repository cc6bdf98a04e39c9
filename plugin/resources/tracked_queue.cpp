#include "resources/tracked_queue.h"

#include <algorithm>
#include <cassert>

#include "support/backoff.h"
#include "support/small_vector.h"

namespace sluice {

Mark TrackedQueue::submit(const void* waiter_group, const OperationGroup& group) {
  Lock lock = lock_for_work();
  prepare_for(waiter_group);
  if (group.region != nullptr) flight_log_.note(*group.region, submitted_ + 1);
  const auto send = [&] {
    for (backend::Operation& operation : group.operations) native_->submit(std::move(operation));
  };
  group.timer != nullptr ? group.timer->time(*native_, send) : send();
  return count_operation(std::move(lock));
}

// `resource` is copied only for a new entry, since a copy costs two atomic operations.
template <class Pointer>
void TrackedQueue::add_kept(std::uint64_t count, Pointer&& resource) {
  if (!kept_.empty() && kept_.back().resource == resource) {
    kept_.back().count = std::max(kept_.back().count, count);
  } else if (kept_.empty() || kept_.back().count <= count) {
    kept_.push_back({.count = count, .resource = std::forward<Pointer>(resource)});
  } else {
    kept_.insert(std::ranges::upper_bound(kept_, count, {}, &Kept::count),
                 {.count = count, .resource = std::forward<Pointer>(resource)});
  }
}

std::optional<Mark> TrackedQueue::try_buffer(const std::shared_ptr<Stream>& owner,
                                             const OperationGroup& launch) {
  Lock lock = lock_for_work();
  if (buffer_owner() != owner.get()) return std::nullopt;
  if (launch.region != nullptr) flight_log_.note(*launch.region, submitted_ + 1);
  const LaunchBuffer::Added added = or_fatal([&] { return buffer_->add(*launch.launch()); });
  if (added == LaunchBuffer::Added::refused) return std::nullopt;
  if (launch.timer != nullptr) launch.timer->time(*native_, [] {});
  if (added == LaunchBuffer::Added::sent_some)
    flush_at_ = Alarm::Clock::now() + buffer_->patience();
  add_kept(submitted_ + 1, owner);
  return count_operation(std::move(lock));
}

Mark TrackedQueue::submit_wait(const void* waiter_group, Mark other) {
  assert(other.queue != this);
  const Recorded recorded = other.queue->event_covering(other.count);
  Lock lock = lock_for_work();
  prepare_for(waiter_group);
  if (recorded.event) {
    native_->wait(**recorded.event);
    stats::add(stats::Counter::device_waits);
  }
  return count_operation(std::move(lock));
}

Mark TrackedQueue::submit_record(const void* waiter_group, backend::Event& event) {
  Lock lock = lock_for_work();
  prepare_for(waiter_group);
  native_->record(event);
  return count_operation(std::move(lock));
}

std::optional<Mark> TrackedQueue::try_close_gate(const void* waiter_group, backend::GateNeed need) {
  Lock lock = lock_for_work();
  prepare_for(waiter_group);
  if (!native_->try_close_gate(need)) return std::nullopt;
  return count_operation(std::move(lock));
}

void TrackedQueue::start_buffering(const void* owner, std::shared_ptr<LaunchBuffer> buffer) {
  const std::lock_guard lock(mutex_);
  tail_protected_ = true;
  prepare_for(owner);
  assert(!buffer_ && buffer->count() == 0);
  flush_at_ = Alarm::Clock::now() + buffer->patience();
  if (!alarm_is_set_) alarm_.set(flush_at_);
  alarm_is_set_ = true;
  buffer_ = std::move(buffer);
  buffer_owner_.store(owner, std::memory_order_relaxed);
}

void TrackedQueue::stop_buffering(const void* owner) {
  const std::lock_guard lock(mutex_);
  if (buffer_owner() == owner) end_buffering();
}

// A failure is fatal, since the constructs that these launches belong to have returned.
void TrackedQueue::end_buffering() {
  if (!buffer_) return;
  const auto note = [this](SharedEvent event) {
    assert(recorded_.empty() || recorded_.back().count < sent());
    recorded_.push_back({.count = sent(), .event = std::move(event)});
  };
  or_fatal([&] { buffer_->flush(note); });
  assert(buffer_->count() == 0);
  if (finished_count() < submitted_) kept_.push_back({.count = submitted_, .resource = buffer_});
  buffer_.reset();
  buffer_owner_.store(nullptr, std::memory_order_relaxed);
}

std::optional<Alarm::Clock::time_point> TrackedQueue::end_buffering_if_due() {
  // Whoever has the lock may be waiting for the driver, and other queues need the alarm too.
  const Lock lock(mutex_, std::try_to_lock);
  if (!lock) return Alarm::Clock::now() + std::chrono::microseconds(50);
  if (buffer_ && Alarm::Clock::now() < flush_at_) return flush_at_;
  end_buffering();
  alarm_is_set_ = false;
  return std::nullopt;
}

Mark TrackedQueue::fence() {
  Lock lock(mutex_);
  end_buffering();
  const Mark mark{.queue = this, .count = ++submitted_};
  record_tail();
  poll_if_due(std::move(lock));
  return mark;
}

void TrackedQueue::keep(std::uint64_t count, std::shared_ptr<const void> resource) {
  const std::lock_guard lock(mutex_);
  if (finished_count() < count) add_kept(count, std::move(resource));
}

std::shared_ptr<const Buffer> TrackedQueue::shared_buffer(const std::function<Buffer()>& allocate) {
  Lock lock(mutex_);
  if (auto existing = shared_buffer_.lock()) return existing;
  lock.unlock();  // Allocation may wait for this queue to give memory back.
  auto buffer = std::make_shared<const Buffer>(allocate());
  lock.lock();
  shared_buffer_ = buffer;
  return buffer;
}

void TrackedQueue::poll(std::uint64_t awaited) {
  // A submitter can hold the lock for as long as the driver's own queue is full.
  Lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  if (awaited > sent()) end_buffering();
  const std::uint64_t count = query();
  retire(count, std::move(lock));
}

bool TrackedQueue::is_idle() {
  poll();
  const Lock lock(mutex_, std::try_to_lock);
  return lock && finished_count() == submitted_;
}

void TrackedQueue::synchronize(std::uint64_t count) {
  const Recorded recorded = event_covering(count);
  if (!recorded.event) return;
  stats::add(stats::Counter::host_waits);
  (*recorded.event)->synchronize();
  retire(recorded.count, Lock(mutex_));
}

void TrackedQueue::drain() {
  tail().wait();
  for (const Backoff backoff; retiring_.load(std::memory_order_acquire) > 0;) backoff.pause();
}

void TrackedQueue::protect(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  if (count == submitted_) tail_protected_ = true;
}

Mark TrackedQueue::tail() {
  const std::lock_guard lock(mutex_);
  return {.queue = this, .count = submitted_};
}

TrackedQueue::Lock TrackedQueue::lock_for_work() {
  Lock lock(mutex_);
  while (standstill_.is_on()) [[unlikely]] {
    lock.unlock();
    standstill_.wait();
    lock.lock();
  }
  return lock;
}

// Once more work follows, an event can no longer be put at the present tail.
void TrackedQueue::prepare_for(const void* waiter_group) {
  end_buffering();
  if (tail_protected_ || waiter_group != last_waiter_group_) record_tail();
  tail_protected_ = false;
  last_waiter_group_ = waiter_group;
}

void TrackedQueue::record_tail() {
  const std::uint64_t tail = sent();
  if (finished_count() == tail) return;
  if (!recorded_.empty() && recorded_.back().count == tail) return;
  assert(recorded_.empty() || recorded_.back().count < tail);
  auto event = std::make_shared<const EventPool::Lease>(events_.acquire());
  native_->record(**event);
  recorded_.push_back({.count = tail, .event = std::move(event)});
}

std::uint64_t TrackedQueue::query() {
  const std::uint64_t tail = sent();
  if (finished_count() == tail) return tail;
  const bool tail_recorded = !recorded_.empty() && recorded_.back().count == tail;
  if (!tail_recorded && native_->finished()) return tail;
  const auto pending = std::ranges::partition_point(
      recorded_, [](const Recorded& recorded) { return (*recorded.event)->finished(); });
  return pending == recorded_.begin() ? 0 : std::prev(pending)->count;
}

Mark TrackedQueue::count_operation(Lock lock) {
  const Mark mark{.queue = this, .count = ++submitted_};
  poll_if_due(std::move(lock));
  return mark;
}

// A queue that never runs dry would otherwise never be seen to finish anything.
void TrackedQueue::poll_if_due(Lock lock) {
  if (submitted_ % kOperationsPerPoll != 0) return;
  const std::uint64_t count = query();
  if (count < sent()) record_tail();
  retire(count, std::move(lock));
}

void TrackedQueue::retire(std::uint64_t count, Lock lock) {
  if (count <= finished_count()) return;
  assert(lock.owns_lock() && count <= sent());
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

TrackedQueue::Recorded TrackedQueue::event_covering(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  if (finished_count() >= count) return {};
  assert(count <= submitted_);
  if (count > sent()) end_buffering();
  if (recorded_.empty() || recorded_.back().count < count) record_tail();
  if (recorded_.back().count == count) return recorded_.back();
  return *std::ranges::lower_bound(recorded_, count, {}, &Recorded::count);
}

}  // namespace sluice
