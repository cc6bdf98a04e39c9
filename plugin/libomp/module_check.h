#pragma once

// Both block until the work in flight has finished if they leave the fast path.
namespace sluice::fast_path {

/// Looks for modules whose tasks or joins bypass the hooks. Cheap unless new ones are loaded.
void check_modules();
/// For a target task that passed through no hook.
void note_task_from_libomp();

}  // namespace sluice::fast_path
