#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "replay/replay.h"
#include "tasks/dependence_table.h"
#include "tasks/join.h"

namespace sluice {

/// What one task knows about its children. Only that task uses it, and it ends with the task.
struct Scope {
  struct Taskgroup {
    Join join;
    bool within_reduction = false;  // Outside it; restored when it ends.
  };

  /// The device children that libomp has yet to release.
  struct Blocked {
    std::atomic<std::size_t> count{0};  // Relaxed: libomp's own wait follows.
    /// Children that may still wait for a host task themselves. Only the parent uses it.
    std::vector<std::weak_ptr<Task>> right_behind_host_tasks;
  };

  DependenceTable dependences;
  /// Shared with the children, which other threads may enqueue. Null until one has dependences.
  std::shared_ptr<Replay> replay;
  std::shared_ptr<Blocked> blocked;  // Null until there is one.
  /// Shared, because children may outlive their parent. Null until there is a device child.
  std::shared_ptr<Join> children;
  /// The taskgroups that this task has open, innermost last.
  std::vector<std::unique_ptr<Taskgroup>> taskgroups;
};

}  // namespace sluice
