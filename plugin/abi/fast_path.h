#pragma once

#include <string>

/// On the fast path, Sluice sees every task and every join of the process, and libomp knows nothing
/// of most target tasks. On the slow path, libomp has a task for each. The change is one-way.
namespace sluice::abi::fast_path {

[[nodiscard]] bool in_use();
/// Whether Sluice can still work out the order of target tasks by itself.
[[nodiscard]] bool sees_all_dependences();

/// Looks at the loaded modules if there are new ones, and is cheap if not. On leaving the fast path
/// it blocks until the work in flight has finished.
void check_modules();
/// For a target task that passed through no hook.
void note_task_from_libomp();
/// For each target task. It warns once.
void warn_if_slow();

/// "fast", or "slow" and why.
[[nodiscard]] std::string describe();
/// If the slow path is in use. For a trace that has just begun.
void tell_trace();

}  // namespace sluice::abi::fast_path
