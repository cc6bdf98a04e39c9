#include "libomp/scheduling.h"

#include <algorithm>
#include <vector>

#include "interop/stuck_waits.h"
#include "libomp/fast_path.h"
#include "libomp/libomp_task.h"
#include "libomp/module_check.h"
#include "libomp/task_context.h"
#include "libomp/the_runtime.h"
#include "runtime/process.h"
#include "runtime/routine.h"
#include "support/backoff.h"
#include "support/options.h"
#include "trace/foreign_work_tracer.h"
#include "trace/scopes.h"

namespace sluice {
namespace {

constexpr auto kCreation = trace::TaskScope::Phase::creation;

/// Who orders a deferred task.
enum class Owner {
  sluice,
  both,    // Sluice, while a libomp task stands in for it at the joins that Sluice might not see.
  libomp,  // Its stand-in also starts it: there may be predecessors that Sluice has not seen.
  caller,  // The children of a final task are not deferred.
};

/// Gives the task its predecessors and its joins.
Owner adopt(const Encounter& encounter, const std::shared_ptr<DeviceTask>& task) {
  process::require_usable();
  watch_fork_and_exit_once();
  stats::add(stats::Counter::deferred_tasks);
  TaskContext* const parent = TaskContext::current(encounter.thread);
  if (parent == nullptr) {
    fast_path::warn_if_slow();
    return Owner::libomp;
  }
  Scope& scope = parent->ensure_scope();
  if (!scope.children) {
    fast_path::check_modules();
    scope.children = std::make_shared<Join>();
  }
  scope.dependences.add(task, encounter.dependences);
  const EnclosingJoins joins = parent->joins_for_child();
  task->belong_to(scope.children, joins, scope.replay);
  if (parent->is_final) return Owner::caller;
  if (joins.barrier != nullptr && !joins.reduction && fast_path::in_use()) return Owner::sluice;
  fast_path::warn_if_slow();
  // The entry of a region in a reduction has to run inside libomp's taskgroup.
  const bool sees_predecessors = encounter.dependences.empty() || fast_path::sees_all_dependences();
  return sees_predecessors && !joins.reduction ? Owner::both : Owner::libomp;
}

bool sluice_orders(Owner owner) { return owner == Owner::sluice || owner == Owner::both; }

/// For a task that has been released: makes libomp wait for it wherever Sluice might not.
void cover_unseen_joins(const Encounter& encounter, Owner owner,
                        const std::shared_ptr<DeviceTask>& task) {
  if (owner == Owner::sluice) return;
  stats::add(stats::Counter::tasks_left_to_libomp);
  stand_in_for(task, encounter.location, encounter.thread,
               owner == Owner::libomp ? encounter.dependences : Dependences{});
}

/// For a task that Sluice orders, and whose parent is therefore known.
const std::shared_ptr<Scope::Blocked>& blocked_siblings() {
  auto& blocked = TaskContext::innermost_or_initial().ensure_scope().blocked;
  if (!blocked) blocked = std::make_shared<Scope::Blocked>();
  return blocked;
}

bool is_past_host_tasks(const std::weak_ptr<Task>& weak) {
  const std::shared_ptr<Task> task = weak.lock();
  return !task || !task->waits_for_host_task();
}

/// Lets libomp release the task when its host predecessors are complete.
void release_through_libomp(const Encounter& encounter, Owner owner,
                            const std::shared_ptr<DeviceTask>& task) {
  stats::add(stats::Counter::tasks_behind_host_tasks);
  const auto& blocked = blocked_siblings();
  blocked->count.fetch_add(1, std::memory_order_relaxed);
  if (auto& list = blocked->right_behind_host_tasks; task->waits_for_host_task()) {
    if (list.size() == list.capacity()) {
      std::erase_if(list, is_past_host_tasks);
      list.reserve(2 * list.size());
    }
    list.push_back(task);
  }
  task->expect_release();
  const auto release = [blocked, task] {
    blocked->count.fetch_sub(1, std::memory_order_relaxed);
    task->release_once();
  };
  if (owner == Owner::sluice) {
    spawn_libomp_task(encounter.location, encounter.thread, encounter.dependences, release);
  } else {
    stats::add(stats::Counter::tasks_left_to_libomp);
    stand_in_for(task, encounter.location, encounter.thread, encounter.dependences, release);
  }
}

// The successors of a blocked task are blocked too. A creator that is faster than libomp releases
// them would keep that up for ever, long after the host task has ended.
bool is_far_ahead_of_libomp(Task& task) {
  Scope::Blocked& blocked = *blocked_siblings();
  if (blocked.count.load(std::memory_order_relaxed) <= options().max_pending) return false;
  auto& list = blocked.right_behind_host_tasks;
  while (!list.empty() && is_past_host_tasks(list.back())) list.pop_back();
  return list.empty() && !task.waits_for_host_task();
}

// Waiting for host tasks can hang only if one of them needs an event from this very thread. A gate
// can hang only if the program calls the driver while it is closed.
bool prefers_gate(const Task& task, const InteropObject& object, bool program_calls_driver) {
  if (options().gates != Gates::automatic) return options().gates == Gates::always;
  return object.device().backend().description().gate_deadlock_advice == nullptr ||
         task.needs_event() || !program_calls_driver;
}

/// Puts what follows on the object behind a task that is blocked, without waiting for that.
bool try_gate_object(InteropTask& task, const InteropObject& object) {
  if (!prefers_gate(task, object, object.is_handed_out())) return false;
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

/// For a routine, which unlike a construct is told neither its place nor its thread.
Encounter here() { return {&kNoLocation, libomp().global_thread_num(&kNoLocation), {}}; }

}  // namespace

void schedule(const Encounter& encounter, const char* name,
              const std::shared_ptr<DeviceTask>& task) {
  const trace::TaskScope traced(kCreation, encounter.site(name), task->node());
  const Owner owner = adopt(encounter, task);
  if (owner == Owner::caller) {
    wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
    task->release();
    task->wait_until_complete();
    return;
  }
  if (owner == Owner::libomp && encounter.dependences.empty() && !task->has_parent()) {
    task->release();
    cover_unseen_joins(encounter, owner, task);
    return;
  }
  if (owner == Owner::libomp) {
    stats::add(stats::Counter::tasks_left_to_libomp);
    stand_in_for(task, encounter.location, encounter.thread, encounter.dependences, [task] {
      task->wait_for_predecessors();  // A held task's entry would run outside libomp's taskgroup.
      task->release();
      // It is host code then, which may take part in a reduction that the creator's tasks update.
      if (task->stage() != Task::Stage::enqueued) task->wait_until_complete();
    });
    return;
  }
  if (task->behind_host_task()) {
    if (!is_far_ahead_of_libomp(*task)) {
      release_through_libomp(encounter, owner, task);
      return;
    }
    stats::add(stats::Counter::waits_for_room);
    wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
  }
  task->release_at_once();
  cover_unseen_joins(encounter, owner, task);
}

std::shared_ptr<Task> schedule_interop(const Encounter& encounter,
                                       const std::shared_ptr<InteropObject>& object) {
  const auto task = std::make_shared<InteropTask>(object);
  const trace::TaskScope traced(kCreation, encounter.site("interop"), task->node());
  if (object->traced() != nullptr && task->node())
    object->traced()->arrive(encounter.site("interop"), task->node());
  const Owner owner = adopt(encounter, task);
  const std::shared_ptr<linalg::CallQueue> queue = object->queue();
  const bool is_deferred = sluice_orders(owner) && queue && !object->stream_is_used();
  // Before any gate is closed, which a library call might wait for.
  if (queue && !is_deferred && queue->blockers().empty())
    static_cast<void>(queue->end().wait_until_issued());
  const Tasks blockers = queue ? queue->insert(task) : Tasks();
  if (is_deferred) object->defer(task);

  if (owner == Owner::libomp || task->behind_host_task()) {
    std::vector<Dependence> list = after(blockers);
    list.insert(list.end(), encounter.dependences.begin(), encounter.dependences.end());
    list.push_back(on_gates_of(*object));
    const bool returns_early =
        is_deferred || (sluice_orders(owner) && try_gate_object(*task, *object));
    watch_blocked(task, *object, encounter.site("interop"));
    if (returns_early) {
      list.push_back({.address = address_of(static_cast<Task*>(task.get()))});
      release_through_libomp({encounter.location, encounter.thread, list}, owner, task);
      return task;
    }
    wait_for_libomp_tasks(encounter.location, encounter.thread, list);
  }
  is_deferred ? task->release() : task->release_and_run();
  if (owner == Owner::caller) {
    task->wait_until_complete();
    return task;
  }
  cover_unseen_joins(encounter, owner, task);
  if (sluice_orders(owner)) task->wait_for_room();
  return task;
}

void wait_for_predecessors(const Encounter& encounter) {
  if (encounter.dependences.empty()) return;
  Task waiter;
  const trace::Wait traced(encounter.site("depend"), waiter.node());
  const TaskContext* const context = TaskContext::current(encounter.thread);
  if (context != nullptr && context->scope != nullptr) {
    context->scope->dependences.find_predecessors(waiter, encounter.dependences);
    context->scope->dependences.note_wait();
  }
  wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
  waiter.wait_for_predecessors();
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
