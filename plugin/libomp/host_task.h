#pragma once

#include <cstdint>

#include "libomp/libomp.h"
#include "libomp/task_context.h"

/// Ordinary tasks stay libomp's. Sluice wraps their entry, to make them wait for device work and to
/// know the context of their children, and their destructor, which is how it learns that they have
/// ended, even if they were cancelled.
namespace sluice::host_task {

KmpTask* allocate(Location location, std::int32_t thread, std::int32_t flags,
                  std::size_t task_bytes, std::size_t shareds_bytes, TaskEntry entry);

// Each of these also takes tasks that `allocate` did not make, such as gcc's.

/// To be called once the compiled code has filled the task in, before libomp gets it.
void prepare(KmpTask* task);
/// Prepares a task that libomp may defer.
void prepare_deferred(KmpTask* task);
/// Prepares the task that libomp copies for each chunk of a taskloop.
void prepare_pattern(KmpTask* task);
/// Prepares a task with `depend` clauses, and enters it into its parent's dependence table.
void prepare(Location location, std::int32_t thread, KmpTask* task, Dependences dependences);

/// Says which event completes a detachable task. It precedes `prepare`.
void set_event(KmpTask* task, const void* event);

/// Around an undeferred task, whose entry the compiled code calls itself.
void enter(std::int32_t thread, KmpTask* task);
void leave(KmpTask* task);

}  // namespace sluice::host_task
