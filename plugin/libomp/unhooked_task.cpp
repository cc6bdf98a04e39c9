#include "libomp/unhooked_task.h"

#include <memory>

#include "libomp/libomp_task.h"
#include "support/backoff.h"

namespace sluice::unhooked_task {
namespace {

struct Polled {
  Mark end;
  KmpTask* task;
  TaskEntry destructor;  // Whatever the field had: only libomp knows whether the task has one.
  Backoff backoff;
};

std::int32_t destroy_nothing(std::int32_t /*thread*/, KmpTask* /*task*/) { return 0; }

/// libomp tells only where its current task's handle is, which is as far from every task.
KmpTask* task_with_handle(std::int32_t thread, void** handle) {
  static const Address kDistance = [thread] {
    const IncludedTask sample(thread);
    return address_of(sample.task()) -
           address_of(static_cast<void*>(libomp().async_handle_ptr(thread)));
  }();
  return static_cast<KmpTask*>(pointer_to(address_of(static_cast<void*>(handle)) + kDistance));
}

}  // namespace

// libomp would queue a cancelled task again for ever, without polling it.
bool can_be_polled() {
  const Libomp& real = libomp();
  return real.get_cancellation() == 0 && real.in_explicit_task() != 0 &&
         real.can_requeue_task(real.global_thread_num(&kNoLocation));
}

void complete_at(Mark end) {
  if (end.known_reached()) return;
  end.protect();
  const std::int32_t thread = libomp().global_thread_num(&kNoLocation);
  void** const handle = libomp().async_handle_ptr(thread);
  KmpTask* const task = task_with_handle(thread, handle);
  // libomp runs a task's destructors after each of its turns.
  *handle = new Polled{end, task, std::exchange(task->destructor, destroy_nothing), {}};
}

void poll(void*& handle) {
  if (handle != kRequeuedOnce) {
    auto* const polled = static_cast<Polled*>(handle);
    if (!polled->end.reached()) {
      polled->backoff.pause();
      return;
    }
    polled->task->destructor = polled->destructor;
    delete polled;
  }
  handle = nullptr;
}

}  // namespace sluice::unhooked_task
