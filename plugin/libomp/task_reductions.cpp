#include "libomp/task_reductions.h"

#include "libomp/target_task.h"
#include "libomp/task_context.h"

namespace sluice::task_reductions {
namespace {

std::mutex reduction_mutex;  // Held while a region that takes part in any reduction runs.

}  // namespace

// A blocking region is the body of an undeferred task. Other host tasks do use their own copy.
void note_participant() {
  if (TargetTask* const task = TargetTask::running()) {
    if (!task->reduction_turn()) task->reduction_turn() = std::unique_lock(reduction_mutex);
  } else if (TaskContext* const context = TaskContext::innermost()) {
    context->reduces_in_place = context->is_undeferred;
  }
}

std::unique_lock<std::mutex> take_turn() {
  const TaskContext* const context = TaskContext::innermost();
  if (context == nullptr || !context->reduces_in_place) return {};
  return std::unique_lock(reduction_mutex);
}

}  // namespace sluice::task_reductions
