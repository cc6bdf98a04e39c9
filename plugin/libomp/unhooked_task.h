#pragma once

#include "resources/mark.h"

/// Target tasks of a module that calls libomp directly. libomp runs them on its few helper threads.
/// So that more can be in flight than that, such a task ends its turn once its work is enqueued,
/// and libomp then polls it.
namespace sluice::unhooked_task {

/// Whether libomp can poll the task that this thread is running.
[[nodiscard]] bool can_be_polled();
/// Keeps that task incomplete until the mark is reached.
void complete_at(Mark end);
/// Takes what libomp passes to __tgt_target_nowait_query, and clears it once the task is complete.
void poll(void*& handle);

}  // namespace sluice::unhooked_task
