#pragma once

#include <cstdint>
#include <functional>

#include "libomp/libomp.h"

// Tasks that Sluice gives to libomp for its own ends. They bypass the hooks.
namespace sluice {

/// A child of the current task. `body` runs even if the task is cancelled. A mutexinoutset is
/// taken as inout, which is how the dependence table orders device tasks.
void spawn_libomp_task(Location location, std::int32_t thread, Dependences dependences,
                       std::function<void()> body);

/// Like `spawn_libomp_task`, but libomp's task is complete only when `task` is. `body`, if any,
/// releases that. Where libomp runs its task at once, this still returns at once if it can.
void stand_in_for(std::shared_ptr<Task> task, Location location, std::int32_t thread,
                  Dependences dependences, std::function<void()> body = {});

/// Blocks until the current task's stand-ins are complete, if it is in a team of one. With any
/// left, libomp 19 would miscount a taskloop's tasks, and never end a nested team of one. Those
/// that follow another would also not have started at exit or `dlclose`.
void wait_for_lone_stand_ins();
/// Says that the program has a task which waits for an event.
void note_event();

/// The handle of a stand-in that libomp is to queue again, and that needs no polling.
inline void* const kRequeuedOnce = pointer_to(1);

/// Blocks until the children that libomp knows to conflict with `dependences` are complete.
void wait_for_libomp_tasks(Location location, std::int32_t thread, Dependences dependences);

/// Says that the program has made a detachable task.
void note_detachable_task();
bool has_had_detachable_task();

/// Precedes each barrier. Once there has been a detachable task, libomp 19 can abort at a barrier
/// of a team of one that has had none since its last.
void prepare_for_barrier(std::int32_t thread);

/// An undeferred task for as long as it lives. Host code that runs inside cannot wait for the
/// children of the task around it, nor change that task's settings.
class IncludedTask : Immovable {
 public:
  explicit IncludedTask(std::int32_t thread);
  ~IncludedTask();

  [[nodiscard]] const KmpTask* task() const { return task_; }

 private:
  const std::int32_t thread_;
  KmpTask* const task_;
};

}  // namespace sluice
