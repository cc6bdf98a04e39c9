#pragma once

#include <mutex>

/// Clang gives a region with `in_reduction` the original variable, not a copy of its own. Two such
/// regions at once would lose an update, on one device or on several, so they take turns.
namespace sluice::task_reductions {

/// Says that the task which this thread is running has asked for its copy of a reduction item. A
/// target task takes its turn here, and must not end that before its work has finished.
void note_participant();

/// For a blocking construct that is about to start. The lock is empty unless it takes part in a
/// reduction, and must otherwise be held until it has finished.
[[nodiscard]] std::unique_lock<std::mutex> take_turn();

}  // namespace sluice::task_reductions
