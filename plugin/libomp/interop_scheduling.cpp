#include "libomp/interop_scheduling.h"

#include <algorithm>

#include "interop/interop_task.h"
#include "interop/stuck_waits.h"
#include "libomp/libomp_task.h"
#include "runtime/routine.h"
#include "support/backoff.h"
#include "support/options.h"
#include "trace/foreign_work_tracer.h"
#include "trace/scopes.h"

namespace sluice {
namespace {

// Waiting for host tasks can hang only if one of them needs an event from this very thread. A gate
// can hang only if the program calls the driver while it is closed.
bool prefers_gate(const Task& task, const InteropObject& object, bool program_calls_driver) {
  if (options().gates != Gates::automatic) return options().gates == Gates::always;
  return object.device().backend().description().gate_deadlock_advice == nullptr ||
         task.needs_event() || !program_calls_driver;
}

/// Where an interop construct with nowait goes.
enum class Placement {
  on_stream,         // At once, since no host task is in its way.
  among_calls,       // Only the object's call queue can follow it, so it is deferred like any task.
  behind_gate,       // It follows a host task, and so does all that comes later on the stream.
  after_host_tasks,  // On the stream, once the thread has waited for the host tasks in its way.
};

Placement choose_placement(Owner owner, bool only_calls_follow, const Task& task,
                           const InteropObject& object) {
  if (only_calls_follow) return Placement::among_calls;
  if (owner != Owner::libomp && !task.behind_host_task()) return Placement::on_stream;
  return sluice_orders(owner) && prefers_gate(task, object, object.is_handed_out())
             ? Placement::behind_gate
             : Placement::after_host_tasks;
}

/// Puts the object's later work behind the blocked task: by a gate, or else off the stream.
bool try_gate_object(InteropTask& task, const InteropObject& object) {
  if (task.try_close_gate(backend::GateNeed::optional)) return true;
  if (object.is_handed_out())
    return task.needs_event() && task.try_close_gate(backend::GateNeed::urgent);
  task.stay_off_stream();
  return true;
}

void watch_blocked(const std::shared_ptr<InteropTask>& task, const InteropObject& object,
                   const Site& site) {
  const char* const advice = object.device().backend().description().gate_deadlock_advice;
  if (task->has_gate() && advice != nullptr) {
    warn_if_stuck(task, site, StuckCause::closed_gate, advice);
  } else if (task->needs_event()) {
    warn_if_stuck(task, site, StuckCause::unfulfilled_event);
  }
}

/// For a task that libomp's wait has left blocked, since it is no child of the current task.
void release_other_parents(const std::shared_ptr<Task>& task, const Site& site) {
  if (task->stage() != Task::Stage::blocked) return;
  DeviceTask::release_without_libomp(task);
  warn_if_stuck(task, site, StuckCause::other_parent);
}

/// For an object that is being handed out. False if the device has no gate left at all.
bool try_gate_behind_work_off_stream(InteropObject& object) {
  const auto task = std::make_shared<InteropTask>(object.shared_from_this());
  if (!task->try_close_gate(task->needs_event() ? backend::GateNeed::urgent
                                                : backend::GateNeed::optional)) {
    return false;
  }
  watch_blocked(task, object, {"interop"});
  task->release_behind_predecessors();
  return true;
}

/// libomp knows a blocked interop task by its address.
std::vector<Dependence> after(const Tasks& blockers) {
  std::vector<Dependence> list;
  for (const auto& task : blockers) {
    list.push_back({.address = address_of(task.get()), .type = Dependence::Type::in});
  }
  return list;
}

bool any_blocked(const Tasks& tasks) {
  return std::ranges::count(tasks, Task::Stage::blocked, &Task::stage) > 0;
}

/// For a routine, which unlike a construct is told neither its location nor its thread.
Encounter here() { return {&kNoLocation, libomp().global_thread_num(&kNoLocation), {}}; }

/// All that libomp has to know an interop task to follow.
std::vector<Dependence> dependences_for_libomp(const Encounter& encounter, const Tasks& blockers,
                                               const InteropObject& object) {
  std::vector<Dependence> list = after(blockers);
  list.insert(list.end(), encounter.dependences.begin(), encounter.dependences.end());
  list.push_back(on_gates_of(object));
  return list;
}

}  // namespace

std::shared_ptr<Task> schedule_interop(const Encounter& encounter,
                                       const std::shared_ptr<InteropObject>& object) {
  const Site site = encounter.site("interop");
  auto task = std::make_shared<InteropTask>(object);
  const trace::TaskScope traced(trace::TaskScope::Phase::creation, site, task->node());
  if (object->traced() != nullptr && task->node()) object->traced()->arrive(site, task->node());
  const Owner owner = adopt(encounter, task);
  const std::shared_ptr<linalg::CallQueue> queue = object->queue();
  const bool only_calls_follow = sluice_orders(owner) && queue && !object->stream_is_used();
  // Before any gate is closed, which a library call might wait for.
  if (queue && !only_calls_follow && queue->blockers().empty())
    static_cast<void>(queue->end().wait_until_issued());
  const Tasks blockers = queue ? queue->insert(task) : Tasks();

  const auto leave_to_libomp = [&] {
    watch_blocked(task, *object, site);
    std::vector<Dependence> list = dependences_for_libomp(encounter, blockers, *object);
    list.push_back({.address = address_of(static_cast<Task*>(task.get()))});
    release_through_libomp({encounter.location, encounter.thread, list}, owner, task);
    return task;
  };
  switch (choose_placement(owner, only_calls_follow, *task, *object)) {
    case Placement::among_calls:
      object->defer(task);
      if (task->behind_host_task()) return leave_to_libomp();
      task->release();
      break;
    case Placement::behind_gate:
      if (try_gate_object(*task, *object)) return leave_to_libomp();
      [[fallthrough]];
    case Placement::after_host_tasks:
      watch_blocked(task, *object, site);
      wait_for_libomp_tasks(encounter.location, encounter.thread,
                            dependences_for_libomp(encounter, blockers, *object));
      [[fallthrough]];
    case Placement::on_stream:
      task->release_and_run();
  }

  if (owner == Owner::caller) {
    task->wait_until_complete();
  } else {
    cover_unseen_joins(encounter, owner, task);
    if (sluice_orders(owner)) task->wait_for_room();
  }
  return task;
}

void wait_for_gates(const Encounter& encounter, InteropObject& object) {
  const std::shared_ptr<Task> opener = object.gate_opener();
  if (!opener) return;
  // This thread may be the only one that can run the host tasks in the way.
  wait_for_libomp_tasks(encounter.location, encounter.thread, std::array{on_gates_of(object)});
  release_other_parents(opener, encounter.site("interop"));
  opener->wait_until_enqueued();
}

void wait_for_host_tasks(const Tasks& blockers) {
  if (!any_blocked(blockers)) return;
  wait_for_libomp_tasks(&kNoLocation, here().thread, after(blockers));
  for (const auto& task : blockers) release_other_parents(task, {"a queue"});
  // libomp has waited only for this task's children, but the others may need this thread too.
  for (const Backoff backoff; any_blocked(blockers); backoff.pause()) yield_to_host_tasks(blockers);
}

void yield_to_host_tasks(const Tasks& blockers) {
  if (any_blocked(blockers)) libomp().taskyield(&kNoLocation, here().thread, 0);
}

void clear_the_way(linalg::CallQueue& queue) {
  require_argument(!queue.is_on_this_thread(), "a function cannot wait for its own queue");
  wait_for_host_tasks(queue.blockers());
}

void use_stream(InteropObject& object) {
  if (object.set_stream_used()) wait_for_gates(here(), object);
  if (object.traced() != nullptr) object.traced()->begin_use();
}

void hand_out(InteropObject& object) {
  if (object.is_handed_out()) return;
  object.set_handed_out();
  use_stream(object);
  const std::shared_ptr<Task> opener = object.gate_opener();
  if (!opener) return;
  const bool is_gated = prefers_gate(*opener, object, true) &&
                        (!object.has_work_off_stream() || try_gate_behind_work_off_stream(object));
  if (!is_gated) wait_for_gates(here(), object);
}

}  // namespace sluice
