#include "abi/scheduling.h"

#include <algorithm>
#include <vector>

#include "abi/fast_path.h"
#include "abi/libomp_task.h"
#include "abi/process.h"
#include "abi/routine.h"
#include "abi/task_context.h"
#include "support/backoff.h"
#include "support/options.h"
#include "trace/foreign_work.h"
#include "trace/scopes.h"

namespace sluice::abi {
namespace {

constexpr auto kCreation = trace::TaskScope::Phase::creation;

enum class Owner {
  sluice,
  libomp,  // Stands in for the task until it is complete: Sluice might not see all that waits.
  caller,  // The children of a final task are not deferred.
};

/// Gives the task its predecessors and its joins.
Owner adopt(const Encounter& encounter, const std::shared_ptr<DeviceTask>& task) {
  process::require_usable();
  process::watch_fork_and_exit_once();
  stats::add(stats::Counter::deferred_tasks);
  TaskContext* const parent = TaskContext::current(encounter.thread);
  if (parent == nullptr) return Owner::libomp;
  Scope& scope = parent->ensure_scope();
  if (!scope.children) {
    fast_path::check_modules();
    scope.children = std::make_shared<Join>();
  }
  scope.dependences.add(task, encounter.dependences);
  const EnclosingJoins joins = parent->joins_for_child();
  task->belong_to(scope.children, joins, scope.replay);
  if (parent->is_final) return Owner::caller;
  const bool sees_all = joins.barrier != nullptr && !joins.reduction && fast_path::in_use();
  return sees_all ? Owner::sluice : Owner::libomp;
}

/// For a task whose owner is Sluice, and whose parent is therefore known.
const std::shared_ptr<Scope::Blocked>& blocked_siblings() {
  auto& blocked = TaskContext::innermost_or_initial().ensure_scope().blocked;
  if (!blocked) blocked = std::make_shared<Scope::Blocked>();
  return blocked;
}

/// Lets libomp release the task when its host predecessors are complete.
void release_through_libomp(const Encounter& encounter, const std::shared_ptr<DeviceTask>& task) {
  stats::add(stats::Counter::tasks_behind_host_tasks);
  const auto& blocked = blocked_siblings();
  const std::size_t direct = task->follows_host_task() ? 1 : 0;
  blocked->all.fetch_add(1, std::memory_order_relaxed);
  blocked->right_behind_host_tasks.fetch_add(direct, std::memory_order_relaxed);
  spawn_libomp_task(encounter.location, encounter.thread, encounter.dependences, [=] {
    blocked->all.fetch_sub(1, std::memory_order_relaxed);
    blocked->right_behind_host_tasks.fetch_sub(direct, std::memory_order_relaxed);
    task->release();
  });
}

// The successors of a blocked task are blocked too. A creator that is faster than libomp releases
// them would keep that up for ever, long after the host task has ended.
bool is_far_ahead_of_libomp(const Task& task) {
  const Scope::Blocked& blocked = *blocked_siblings();
  return !task.follows_host_task() &&
         blocked.right_behind_host_tasks.load(std::memory_order_relaxed) == 0 &&
         blocked.all.load(std::memory_order_relaxed) > options().max_pending;
}

// Waiting for host tasks can hang only if one of them needs an event from this very thread. A gate
// can hang only if the program calls the driver while it is closed.
bool prefers_gate(const Task& task, const InteropObject& object, bool program_calls_driver) {
  if (options().gates != Gates::automatic) return options().gates == Gates::always;
  return !object.device().backend().description().gates_can_deadlock || task.needs_event() ||
         !program_calls_driver;
}

/// libomp knows a blocked interop task by its address.
std::vector<Dependence> after(const linalg::Tasks& blockers) {
  std::vector<Dependence> list;
  for (const auto& task : blockers) {
    list.push_back({.address = address_of(task.get()), .type = Dependence::Type::in});
  }
  return list;
}

bool any_blocked(const linalg::Tasks& tasks) {
  return std::ranges::count(tasks, Task::Stage::blocked, &Task::stage) > 0;
}

/// For a routine, which unlike a construct is told neither its place nor its thread.
Encounter here() { return {&kNoLocation, libomp().global_thread_num(&kNoLocation), {}}; }

}  // namespace

void schedule(const Encounter& encounter, const char* name,
              const std::shared_ptr<DeviceTask>& task) {
  const trace::TaskScope traced(kCreation, encounter.site(name), task->node());
  const auto run_to_completion = [task] {
    task->release();
    task->wait_until_complete();
  };
  const Owner owner = adopt(encounter, task);
  if (owner == Owner::caller) {
    wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
    run_to_completion();
  } else if (owner == Owner::libomp) {
    stats::add(stats::Counter::tasks_left_to_libomp);
    spawn_libomp_task(encounter.location, encounter.thread, encounter.dependences,
                      run_to_completion);
  } else if (!task->behind_host_task()) {
    task->release_at_once();
  } else if (is_far_ahead_of_libomp(*task)) {
    stats::add(stats::Counter::waits_for_room);
    wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
    task->release_at_once();
  } else {
    release_through_libomp(encounter, task);
  }
}

std::shared_ptr<Task> schedule_interop(const Encounter& encounter,
                                       const std::shared_ptr<InteropObject>& object) {
  const auto task = std::make_shared<InteropTask>(object);
  const trace::TaskScope traced(kCreation, encounter.site("interop"), task->node());
  if (object->traced() != nullptr && task->node())
    object->traced()->arrive(encounter.site("interop"), task->node());
  const Owner owner = adopt(encounter, task);
  const std::shared_ptr<linalg::Queue> queue = object->queue();
  const bool is_deferred = owner == Owner::sluice && queue && !object->stream_is_used();
  // Before any gate is closed, which a library call might wait for.
  if (queue && !is_deferred && queue->blockers().empty())
    static_cast<void>(queue->end().wait_until_issued());
  const linalg::Tasks blockers = queue ? queue->insert(task) : linalg::Tasks();
  if (is_deferred) object->defer(task);

  if (owner == Owner::libomp || task->behind_host_task()) {
    std::vector<Dependence> list = after(blockers);
    list.insert(list.end(), encounter.dependences.begin(), encounter.dependences.end());
    list.push_back(on_gates_of(*object));
    if (is_deferred ||
        (owner == Owner::sluice && prefers_gate(*task, *object, object->is_handed_out()) &&
         task->try_close_gate())) {
      list.push_back({.address = address_of(static_cast<Task*>(task.get()))});
      release_through_libomp({encounter.location, encounter.thread, list}, task);
      return task;
    }
    wait_for_libomp_tasks(encounter.location, encounter.thread, list);
  }
  is_deferred ? task->release() : task->release_and_run();
  if (owner == Owner::caller) {
    task->wait_until_complete();
  } else if (owner == Owner::libomp) {
    stats::add(stats::Counter::tasks_left_to_libomp);
    spawn_libomp_task(encounter.location, encounter.thread, encounter.dependences,
                      [task] { task->wait_until_complete(); });
  } else {
    task->wait_for_room();
  }
  return task;
}

void wait_for_predecessors(const Encounter& encounter) {
  if (encounter.dependences.empty()) return;
  Task waiter;
  const trace::Wait traced(encounter.site("depend"), waiter.node());
  const TaskContext* const context = TaskContext::current(encounter.thread);
  if (context != nullptr && context->scope != nullptr) {
    context->scope->dependences.find_predecessors(waiter, encounter.dependences);
    if (waiter.has_device_predecessors()) context->scope->dependences.note_wait();
  }
  wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
  waiter.wait_for_predecessors();
}

void wait_for_gates(const Encounter& encounter, InteropObject& object) {
  const std::shared_ptr<Task> opener = object.gate_opener();
  if (!opener) return;
  // This thread may be the only one that can run the host tasks in the way.
  wait_for_libomp_tasks(encounter.location, encounter.thread, std::array{on_gates_of(object)});
  opener->wait_until_enqueued();
}

void wait_for_host_tasks(const linalg::Tasks& blockers) {
  if (!any_blocked(blockers)) return;
  wait_for_libomp_tasks(&kNoLocation, here().thread, after(blockers));
  // libomp has waited only for this task's children, but the others may need this thread too.
  for (const Backoff backoff; any_blocked(blockers); backoff.pause()) yield_to_host_tasks(blockers);
}

void yield_to_host_tasks(const linalg::Tasks& blockers) {
  if (any_blocked(blockers)) libomp().taskyield(&kNoLocation, here().thread, 0);
}

void clear_the_way(linalg::Queue& queue) {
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
  if (opener && !prefers_gate(*opener, object, true)) wait_for_gates(here(), object);
}

}  // namespace sluice::abi
