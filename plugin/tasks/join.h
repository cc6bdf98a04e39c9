#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>

#include "resources/mark.h"
#include "support/lifetime.h"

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

 private:
  // Stored under mutex_. An acquire load of `true` sees what the finished tasks wrote.
  std::atomic<bool> idle_{true};

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable all_enqueued_;
  std::size_t not_enqueued_ = 0;
  MarkSet marks_;
};

/// The joins beyond its parent's taskwait that wait for a task. They outlive it.
struct EnclosingJoins {
  Join* taskgroup = nullptr;
  Join* barrier = nullptr;
  /// A task reduction, which libomp combines as soon as its own tasks are complete.
  bool reduction = false;
};

}  // namespace sluice
