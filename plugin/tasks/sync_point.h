#pragma once

#include <memory>
#include <vector>

#include "tasks/task.h"

namespace sluice {

using Tasks = std::vector<std::shared_ptr<Task>>;

/// A position in a call queue or on an interop stream. Unlike a Mark, its work need not be enqueued
/// yet.
struct SyncPoint {
  Tasks tasks;  // Together they cover all that is earlier.
  /// The tasks among or before those that wait for a host task, and that libomp knows by their
  /// addresses. A wait hangs unless libomp gets to release them.
  Tasks blockers;

  /// Behind the foreign work up to the mark, and the task that opens a gate before it, if any.
  static SyncPoint behind(Mark foreign_work, const std::shared_ptr<Task>& gate_opener);

  /// Moves it behind `other` as well.
  void include(const SyncPoint& other);
  void drop_released_blockers();

  [[nodiscard]] bool reached() const;
  /// Blocks until the work is enqueued. It is complete at the marks.
  [[nodiscard]] MarkSet wait_until_issued() const;
  void wait() const;
};

}  // namespace sluice
