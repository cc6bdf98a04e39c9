#pragma once

#include <cstdint>
#include <type_traits>

#include "libomp/team_joins.h"
#include "tasks/scope.h"

namespace sluice {

/// libomp's current task. A serialized region inside another keeps its task, hence the level.
struct TaskIdentity {
  const void* task = nullptr;
  int level = 0;

  static TaskIdentity current(std::int32_t thread);
  bool operator==(const TaskIdentity&) const = default;
};

/// Sluice's view of one implicit or explicit task. The hooks switch between these as libomp
/// switches tasks. Only the thread that is running the task uses it.
struct TaskContext {
  TaskIdentity identity;
  /// What it inherited. With no barrier, the task lies in a region that the hooks did not see.
  EnclosingJoins inherited;
  TeamJoins* team = nullptr;  // Only an implicit task has one.
  unsigned barriers_passed = 0;
  bool in_barrier = false;
  bool is_final = false;    // Kept here, as omp_in_final says no until a parallel region has run.
  bool serialized = false;  // Made by the hook for a serialized parallel region.
  bool is_undeferred = false;
  bool reduces_in_place = false;  // See task_reductions.h.
  Scope* scope = nullptr;         // Owned. Made at the first need.
  TaskContext* outer = nullptr;   // Where two separate hooks enter and leave the task.

  /// Null inside a task that the hooks did not see begin, such as one of gcc's.
  static TaskContext* current(std::int32_t thread);
  /// The context entered last on this thread, whether or not libomp is still in its task.
  static TaskContext* innermost();
  /// What `current` has just returned, if that was not null.
  static TaskContext& innermost_or_initial();
  /// Returns the previous one.
  static TaskContext* make_innermost(TaskContext* context);

  /// The joins that a child created now belongs to.
  [[nodiscard]] EnclosingJoins joins_for_child() const;
  Scope& ensure_scope();
  void end_scope();
};

// libomp copies it, with its task, for each chunk of a taskloop.
static_assert(std::is_trivially_copyable_v<TaskContext>);

}  // namespace sluice
