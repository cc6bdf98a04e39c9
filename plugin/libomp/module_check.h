#pragma once

// To leave the fast path blocks until the work in flight has finished.
namespace sluice::fast_path {

/// Looks for modules whose tasks or joins bypass the hooks. Cheap unless new ones are loaded.
void check_modules();
/// Whether libomp may have target tasks queued that Sluice knows nothing of. Never blocks.
[[nodiscard]] bool may_miss_target_tasks();
/// For a target task that passed through no hook.
void note_task_from_libomp();

}  // namespace sluice::fast_path
