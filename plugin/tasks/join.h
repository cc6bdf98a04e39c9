#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "check/node.h"
#include "resources/mark.h"
#include "support/lifetime.h"
#include "tasks/catch_up.h"

namespace sluice {

/// The device tasks that one taskwait, taskgroup or barrier has to wait for. A task enters when it
/// is released; until then libomp's own join waits on its behalf. Thread safe.
class Join : Immovable {
 public:
  void expect();
  /// The expected task is enqueued, and complete at `mark`.
  void arrive(Mark mark);
  /// Blocks until the tasks that have entered are complete. Several threads may wait at once.
  void wait();
  /// Whether none has entered since a wait last saw them all complete.
  [[nodiscard]] bool is_idle() const {
    const std::uint64_t expected = expected_.load(std::memory_order_relaxed);
    return seen_complete_.load(std::memory_order_acquire) >= expected;
  }

  // Back-pressure: whoever has added a task calls these. They are cheap unless they block.

  /// If a task went beyond SLUICE_MAX_PENDING into its queue, blocks until half of that is left.
  void wait_for_room_in_queue();
  /// If more than SLUICE_MAX_PENDING tasks are held, blocks until half of that is left.
  void wait_for_fewer_held();

  /// Only in the join of a parent's own children.
  CatchUp& catch_up() { return catch_up_; }

  /// What has arrived here, as the check knows it. Host tasks arrive there too.
  check::Past& past() { return past_; }

 private:
  // These two need mutex_.
  void sleep_until_at_most(std::uint64_t held, std::unique_lock<std::mutex>& lock);
  [[nodiscard]] std::uint64_t not_enqueued() const {
    return expected_.load(std::memory_order_relaxed) - arrived_.load(std::memory_order_relaxed);
  }

  CatchUp catch_up_;
  check::Past past_;
  // The tasks that have entered. Relaxed: a task enters before it arrives, and before any wait
  // that has to cover it.
  std::atomic<std::uint64_t> expected_{0};
  std::atomic<std::uint64_t> arrived_{0};  // Stored under mutex_. Relaxed: elsewhere it is a hint.
  // Stored under mutex_, with release. The first tasks to enter, whose writes an acquire load sees.
  std::atomic<std::uint64_t> seen_complete_{0};
  // Stored under mutex_. Relaxed: they only say that it is worth taking.
  std::atomic<bool> queue_is_full_{false};
  std::atomic<bool> many_held_{false};

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable fewer_held_;
  std::size_t sleepers_ = 0;
  MarkSet marks_;
  Mark room_;  // When it is reached, the full queue has room again.
};

/// Two joins that take turns, so that a waiter is not kept by what enters after it came.
class RollingJoin {
 public:
  Join& current() { return joins_[turn_.load(std::memory_order_relaxed)]; }
  /// Returns false if there was nothing to wait for, not even something complete.
  bool wait();

 private:
  std::array<Join, 2> joins_;
  std::mutex waiting_mutex_;
  std::atomic<std::size_t> turn_{0};  // Stored under waiting_mutex_. Relaxed: either join will do.
};

/// The joins beyond its parent's taskwait that wait for a task. They outlive it.
struct EnclosingJoins {
  Join* taskgroup = nullptr;
  Join* barrier = nullptr;
  /// A task reduction, which libomp combines as soon as its own tasks are complete.
  bool reduction = false;

  void defer(check::Node& task) const {
    task.defer(taskgroup != nullptr ? &taskgroup->past() : nullptr,
               barrier != nullptr ? &barrier->past() : nullptr);
  }
};

}  // namespace sluice
