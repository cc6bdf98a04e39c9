#pragma once

#include <memory>
#include <vector>

#include "tasks/dependence_table.h"
#include "tasks/join.h"

namespace sluice {

/// What one task knows about its children. Only that task uses it, and it ends with the task.
struct Scope {
  struct Taskgroup {
    Join join;
    bool within_reduction = false;  // Outside it; restored when it ends.
  };

  DependenceTable dependences;
  /// Shared, because children may outlive their parent. Null until there is a device child.
  std::shared_ptr<Join> children;
  /// The taskgroups that this task has open, innermost last.
  std::vector<std::unique_ptr<Taskgroup>> taskgroups;
};

}  // namespace sluice
