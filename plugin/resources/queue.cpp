#include "resources/queue.h"

#include <algorithm>

#include "support/backoff.h"
#include "support/options.h"
#include "support/small_vector.h"

namespace sluice {

namespace {

Alarm::Clock::time_point end_of_hold() {
  return Alarm::Clock::now() + std::chrono::microseconds(options().replay_hold_us);
}

}  // namespace

void Queue::start_holding(const void* audience, HeldLaunches none) {
  const std::lock_guard lock(mutex_);
  tail_protected_ = true;
  prepare_for(audience);
  hold_until_ = end_of_hold();
  if (!alarm_is_set_) alarm_.set(hold_until_);
  alarm_is_set_ = true;
  holds_branches_.store(!none.graph()->is_chain(), std::memory_order_relaxed);
  held_ = std::move(none);
  holder_.store(audience, std::memory_order_relaxed);
}

std::optional<Mark> Queue::try_hold(const void* audience, backend::Arguments arguments,
                                    const Site& region) {
  Lock lock(mutex_);
  if (!held_ || holder() != audience) return std::nullopt;
  const Mark mark{.queue = this, .count = ++submitted_};
  flight_log_.note(region, mark.count);
  if (or_fatal([&] { return held_->add(arguments, *native_); })) hold_until_ = end_of_hold();
  if (mark.count % kOperationsPerPoll == 0) catch_up(std::move(lock));
  return mark;
}

void Queue::stop_holding(const void* audience) {
  const std::lock_guard lock(mutex_);
  if (holder() == audience) end_holding();
}

// A failure is fatal, since the constructs that these launches belong to have returned.
void Queue::end_holding() {
  if (!held_) return;
  or_fatal([this] { held_->send_rest(*native_, [this] { record_tail(); }); });
  if (finished_count() < submitted_)
    kept_.push_back({.count = submitted_, .resource = held_->graph()});
  held_.reset();
  holder_.store(nullptr, std::memory_order_relaxed);
}

std::optional<Alarm::Clock::time_point> Queue::end_holding_if_due() {
  // Whoever has the lock may be waiting for the driver, and other queues need the alarm too.
  const Lock lock(mutex_, std::try_to_lock);
  if (!lock) return Alarm::Clock::now() + std::chrono::microseconds(50);
  if (held_ && Alarm::Clock::now() < hold_until_) return hold_until_;
  end_holding();
  alarm_is_set_ = false;
  return std::nullopt;
}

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
  end_holding();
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

void Queue::poll(std::uint64_t awaited) {
  // A submitter can hold the lock for as long as the driver's own queue is full.
  Lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  if (awaited > sent()) end_holding();
  const std::uint64_t count = query();
  retire(count, std::move(lock));
}

bool Queue::is_idle() {
  poll();
  const Lock lock(mutex_, std::try_to_lock);
  return lock && finished_count() == submitted_;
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
  end_holding();
  if (tail_protected_ || audience != last_audience_) record_tail();
  tail_protected_ = false;
  last_audience_ = audience;
}

void Queue::record_tail() {
  const std::uint64_t tail = sent();
  if (finished_count() == tail) return;
  if (!recorded_.empty() && recorded_.back().count == tail) return;
  auto event = std::make_shared<const EventPool::Lease>(events_.acquire());
  native_->record(**event);
  recorded_.push_back({.count = tail, .event = std::move(event)});
}

std::uint64_t Queue::query() {
  const std::uint64_t tail = sent();
  if (finished_count() == tail) return tail;
  const bool tail_recorded = !recorded_.empty() && recorded_.back().count == tail;
  if (!tail_recorded && native_->finished()) return tail;
  const auto pending = std::ranges::partition_point(
      recorded_, [](const Recorded& recorded) { return (*recorded.event)->finished(); });
  return pending == recorded_.begin() ? 0 : std::prev(pending)->count;
}

// A queue that never runs dry would otherwise never be seen to finish anything.
void Queue::catch_up(Lock lock) {
  const std::uint64_t count = query();
  if (count < sent()) record_tail();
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
  if (count > sent()) end_holding();
  if (recorded_.empty() || recorded_.back().count < count) record_tail();
  if (recorded_.back().count == count) return recorded_.back();
  return *std::ranges::lower_bound(recorded_, count, {}, &Recorded::count);
}

}  // namespace sluice
