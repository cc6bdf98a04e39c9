#include "abi/task_reductions.h"

#include "abi/task_context.h"

namespace sluice::abi::task_reductions {
namespace {

struct Turn {
  std::mutex mutex;  // Held while a region that takes part in any reduction runs.
};

}  // namespace

// A blocking region is the body of an undeferred task. Other host tasks do use their own copy.
void note_participant() {
  if (TargetTask* const task = TargetTask::running()) {
    task->note_reduction();
  } else if (TaskContext* const context = TaskContext::innermost()) {
    context->reduces_in_place = context->is_undeferred;
  }
}

std::unique_lock<std::mutex> take_turn(const TargetTask* task) {
  const TaskContext* const context = TaskContext::innermost();
  const bool takes_part =
      task != nullptr ? task->is_in_reduction() : context != nullptr && context->reduces_in_place;
  return takes_part ? std::unique_lock(immortal<Turn>().mutex) : std::unique_lock<std::mutex>();
}

}  // namespace sluice::abi::task_reductions
