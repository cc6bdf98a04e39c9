#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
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
  [[nodiscard]] bool is_idle() const { return idle_.load(std::memory_order_acquire); }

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
  CatchUp catch_up_;
  check::Past past_;
  // Stored under mutex_. An acquire load of `true` sees what the finished tasks wrote.
  std::atomic<bool> idle_{true};
  // Stored under mutex_. Relaxed: they only say that it is worth taking.
  std::atomic<bool> queue_is_full_{false};
  std::atomic<bool> many_held_{false};

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable fewer_held_;
  std::size_t not_enqueued_ = 0;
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
