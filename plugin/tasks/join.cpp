#include "tasks/join.h"

#include <cassert>

#include "support/fork.h"
#include "support/options.h"
#include "support/stats.h"

namespace sluice {

void Join::expect() {
  const std::uint64_t earlier = expected_.fetch_add(1, std::memory_order_relaxed);
  if (earlier < arrived_.load(std::memory_order_relaxed) + options().max_pending) return;
  const std::lock_guard lock(mutex_);
  if (not_enqueued() > options().max_pending) many_held_.store(true, std::memory_order_relaxed);
}

void Join::arrive(Mark mark) {
  const std::size_t limit = options().max_pending;
  const std::lock_guard lock(mutex_);
  marks_.add(mark);
  if (mark.distance() > limit) {
    room_ = {.queue = mark.queue, .count = mark.count - (limit / 2)};
    queue_is_full_.store(true, std::memory_order_relaxed);
  }
  assert(not_enqueued() > 0);
  arrived_.store(arrived_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  if (sleepers_ == 0) return;
  if (const std::uint64_t left = not_enqueued(); left == 0 || left == limit / 2)
    fewer_held_.notify_all();
}

void Join::sleep_until_at_most(std::uint64_t held, std::unique_lock<std::mutex>& lock) {
  ++sleepers_;
  fewer_held_.wait(lock, [&] { return not_enqueued() <= held; });
  --sleepers_;
}

void Join::wait_for_room_in_queue() {
  if (!queue_is_full_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(mutex_);
  queue_is_full_.store(false, std::memory_order_relaxed);
  const Mark room = room_;
  lock.unlock();
  if (room.reached()) return;
  stats::add(stats::Counter::waits_for_room);
  room.wait();
}

void Join::wait_for_fewer_held() {
  if (!many_held_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(mutex_);
  const std::size_t half = options().max_pending / 2;
  if (not_enqueued() > half) stats::add(stats::Counter::waits_for_room);
  sleep_until_at_most(half, lock);
  many_held_.store(false, std::memory_order_relaxed);
}

void Join::wait() {
  if (is_idle()) return;
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) {
    require_parent_to_wait();
    lock.lock();
  }
  if (not_enqueued() > 0) {
    require_parent_to_wait();
    stats::add(stats::Counter::host_waits);
  }
  sleep_until_at_most(0, lock);
  const MarkSet marks = marks_;
  lock.unlock();
  for (const Mark mark : marks) mark.wait();
  lock.lock();
  marks_.drop_known_reached();
  if (not_enqueued() == 0 && marks_.empty())
    seen_complete_.store(arrived_.load(std::memory_order_relaxed), std::memory_order_release);
}

bool RollingJoin::wait() {
  const bool was_idle = joins_[0].is_idle() && joins_[1].is_idle();
  const std::lock_guard lock(waiting_mutex_);
  const std::size_t turn = turn_.load(std::memory_order_relaxed);
  joins_[1 - turn].wait();  // Something may have entered it just as the last waiter moved on.
  turn_.store(1 - turn, std::memory_order_relaxed);
  joins_[turn].wait();
  return !was_idle;
}

}  // namespace sluice
