#pragma once

#include <mutex>

#include "abi/target_task.h"

/// Clang gives a region with `in_reduction` the original variable, not a copy of its own. Two such
/// regions at once would lose an update, on one device or on several, so they take turns.
namespace sluice::abi::task_reductions {

/// Says that the task which this thread is running has asked for its copy of a reduction item.
void note_participant();

/// For a construct that is about to start. `task` is its target task, if it has one. The lock is
/// empty unless it takes part in a reduction, and must otherwise be held until it has finished.
[[nodiscard]] std::unique_lock<std::mutex> take_turn(const TargetTask* task);

}  // namespace sluice::abi::task_reductions
