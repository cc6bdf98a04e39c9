#include "libomp/scheduling.h"

#include "libomp/fast_path.h"
#include "libomp/libomp_task.h"
#include "libomp/module_check.h"
#include "libomp/task_context.h"
#include "libomp/the_runtime.h"
#include "runtime/process.h"
#include "support/options.h"
#include "trace/scopes.h"

namespace sluice {
namespace {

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

// The successors of a blocked task are blocked too. A creator that is faster than libomp releases
// them would keep that up for ever, long after the host task has ended.
bool is_far_ahead_of_libomp(Task& task) {
  Scope::Blocked& blocked = *blocked_siblings();
  if (blocked.count.load(std::memory_order_relaxed) <= options().max_pending) return false;
  auto& list = blocked.right_behind_host_tasks;
  while (!list.empty() && is_past_host_tasks(list.back())) list.pop_back();
  return list.empty() && !task.waits_for_host_task();
}

}  // namespace

Owner adopt(const Encounter& encounter, const std::shared_ptr<DeviceTask>& task) {
  process::require_usable();
  watch_fork_and_exit_once();
  stats::add(stats::Counter::deferred_tasks);
  TaskContext* const parent = TaskContext::current(encounter.thread);
  if (parent == nullptr) {
    fast_path::warn_if_slow();
    if (task->checked()) task->checked()->leave_unchecked();
    return Owner::libomp;
  }
  Scope& scope = parent->ensure_scope();
  if (!scope.children) {
    fast_path::check_modules();
    scope.children = std::make_shared<Join>();
  }
  if (!encounter.dependences.empty()) scope.dependences.add(task, encounter.dependences);
  const EnclosingJoins joins = parent->joins_for_child();
  if (task->checked()) {
    joins.defer(*task->checked());
    if (joins.barrier == nullptr || joins.reduction) task->checked()->leave_unchecked();
  }
  const bool may_repeat = !encounter.dependences.empty() && options().replay;
  if (may_repeat && !scope.replay)
    scope.replay = std::make_shared<Replay>(Replay::Waits::for_any_construct);
  task->belong_to(scope.children, joins, may_repeat ? scope.replay : nullptr);
  if (parent->is_final) return Owner::caller;
  if (joins.barrier != nullptr && !joins.reduction && fast_path::in_use()) return Owner::sluice;
  fast_path::warn_if_slow();
  // The entry of a region in a reduction has to run inside libomp's taskgroup.
  const bool sees_predecessors = encounter.dependences.empty() || fast_path::sees_all_dependences();
  return sees_predecessors && !joins.reduction ? Owner::both : Owner::libomp;
}

void cover_unseen_joins(const Encounter& encounter, Owner owner,
                        const std::shared_ptr<DeviceTask>& task) {
  if (owner == Owner::sluice) return;
  stats::add(stats::Counter::tasks_left_to_libomp);
  stand_in_for(task, encounter.location, encounter.thread,
               owner == Owner::libomp ? encounter.dependences : Dependences{});
}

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

void schedule(const Encounter& encounter, const char* name,
              const std::shared_ptr<DeviceTask>& task) {
  const trace::TaskScope traced(trace::TaskScope::Phase::creation, encounter.site(name),
                                task->node());
  const Owner owner = adopt(encounter, task);
  if (owner == Owner::caller) {
    wait_for_libomp_tasks(encounter.location, encounter.thread, encounter.dependences);
    task->release();
    task->wait_until_complete();
    if (task->checked()) check::Node::current().pass(*task->checked());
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
  if (waiter.checked()) check::Node::current().pass(*waiter.checked());
}

}  // namespace sluice
