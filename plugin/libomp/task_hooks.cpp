// libomp's entry points for tasks and for the joins on them. Each forwards what is not Sluice's.
#include "libomp/detached_tasks.h"
#include "libomp/host_task.h"
#include "libomp/scheduling.h"
#include "libomp/target_task.h"
#include "libomp/task_context.h"
#include "libomp/task_reductions.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "trace/scopes.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

void note_reduction(std::int32_t thread) {
  or_fatal([&] {
    if (TaskContext* const context = TaskContext::current(thread))
      context->inherited.reduction = true;
  });
}

}  // namespace

SLUICE_EXPORT KmpTask* __kmpc_omp_task_alloc(Location location, std::int32_t thread,
                                             std::int32_t flags, std::size_t task_bytes,
                                             std::size_t shareds_bytes, TaskEntry entry) noexcept {
  // A task's own team is always among the threads that may run it.
  if (!libomp().owns(__builtin_return_address(0))) flags &= ~kTaskMayLeaveTeam;
  return or_fatal([&] {
    return host_task::allocate(location, thread, flags, task_bytes, shareds_bytes, entry);
  });
}

SLUICE_EXPORT KmpTask* __kmpc_omp_target_task_alloc(Location /*location*/, std::int32_t /*thread*/,
                                                    std::int32_t flags, std::size_t task_bytes,
                                                    std::size_t shareds_bytes, TaskEntry entry,
                                                    std::int64_t device) noexcept {
  return or_fatal(
      [&] { return TargetTask::allocate(flags, task_bytes, shareds_bytes, entry, device); });
}

SLUICE_EXPORT std::int32_t __kmpc_omp_task(Location location, std::int32_t thread,
                                           KmpTask* task) noexcept {
  if (TargetTask::is_target_task(task)) {
    or_fatal([&] {
      schedule({location, thread, {}}, "target task", std::make_shared<TargetTask>(task));
    });
    return 0;
  }
  host_task::prepare_deferred(task);
  return libomp().task(location, thread, task);
}

SLUICE_EXPORT std::int32_t __kmpc_omp_task_with_deps(Location location, std::int32_t thread,
                                                     KmpTask* task, std::int32_t count,
                                                     Dependence* list, std::int32_t noalias_count,
                                                     Dependence* noalias_list) noexcept {
  const Dependences dependences = dependences_of(count, list);
  if (TargetTask::is_target_task(task)) {
    or_fatal([&] {
      schedule({location, thread, dependences}, "target task", std::make_shared<TargetTask>(task));
    });
    return 0;
  }
  or_fatal([&] { host_task::prepare(location, thread, task, dependences); });
  return libomp().task_with_deps(location, thread, task, count, list, noalias_count, noalias_list);
}

SLUICE_EXPORT void __kmpc_omp_task_begin_if0(Location location, std::int32_t thread,
                                             KmpTask* task) noexcept {
  host_task::prepare(task);
  libomp().task_begin_if0(location, thread, task);
  host_task::enter(thread, task);
}

SLUICE_EXPORT void __kmpc_omp_task_complete_if0(Location location, std::int32_t thread,
                                                KmpTask* task) noexcept {
  host_task::leave(task);
  libomp().task_complete_if0(location, thread, task);
}

SLUICE_EXPORT void __kmpc_taskloop(Location location, std::int32_t thread, KmpTask* pattern,
                                   std::int32_t deferred, std::uint64_t* lower,
                                   std::uint64_t* upper, std::int64_t stride, std::int32_t nogroup,
                                   std::int32_t schedule, std::uint64_t grain,
                                   void* duplicate) noexcept {
  host_task::prepare_pattern(pattern);
  or_fatal(wait_for_lone_stand_ins);
  libomp().taskloop(location, thread, pattern, deferred, lower, upper, stride, nogroup, schedule,
                    grain, duplicate);
}

SLUICE_EXPORT void __kmpc_taskloop_5(Location location, std::int32_t thread, KmpTask* pattern,
                                     std::int32_t deferred, std::uint64_t* lower,
                                     std::uint64_t* upper, std::int64_t stride,
                                     std::int32_t nogroup, std::int32_t schedule,
                                     std::uint64_t grain, std::int32_t strict,
                                     void* duplicate) noexcept {
  host_task::prepare_pattern(pattern);
  or_fatal(wait_for_lone_stand_ins);
  libomp().taskloop_5(location, thread, pattern, deferred, lower, upper, stride, nogroup, schedule,
                      grain, strict, duplicate);
}

// In every join libomp goes first: it runs the host tasks, which releases the device tasks behind
// them. What is left then needs no help, and the thread can sleep.
SLUICE_EXPORT std::int32_t __kmpc_omp_taskwait(Location location, std::int32_t thread) noexcept {
  trace::Wait traced(site_of("taskwait", location));
  const std::int32_t result = libomp().taskwait(location, thread);
  or_fatal([&] {
    const TaskContext* const context = TaskContext::current(thread);
    Scope* const scope = context == nullptr ? nullptr : context->scope;
    if (scope == nullptr || !scope->children) traced.discard();
    if (scope != nullptr && scope->children) {
      scope->children->wait();
      the_runtime().trim_memory();
    }
    if (check::is_on()) check::Node::current().pass_taskwait();
    if (scope == nullptr) return;
    scope->children.reset();
    scope->dependences.clear();
  });
  return result;
}

SLUICE_EXPORT void __kmpc_omp_taskwait_deps_51(Location location, std::int32_t thread,
                                               std::int32_t count, Dependence* list,
                                               std::int32_t /*noalias_count*/,
                                               Dependence* /*noalias_list*/,
                                               std::int32_t nowait) noexcept {
  const Encounter encounter{location, thread, dependences_of(count, list)};
  or_fatal([&] {
    if (nowait != 0) {
      schedule(encounter, "taskwait", std::make_shared<EmptyTask>());
    } else {
      wait_for_predecessors(encounter);
    }
  });
}

SLUICE_EXPORT void __kmpc_omp_wait_deps(Location location, std::int32_t thread, std::int32_t count,
                                        Dependence* list, std::int32_t /*noalias_count*/,
                                        Dependence* /*noalias_list*/) noexcept {
  or_fatal([&] { wait_for_predecessors({location, thread, dependences_of(count, list)}); });
}

SLUICE_EXPORT void __kmpc_taskgroup(Location location, std::int32_t thread) noexcept {
  libomp().taskgroup(location, thread);
  or_fatal([&] {
    if (TaskContext* const context = TaskContext::current(thread)) {
      auto group = std::make_unique<Scope::Taskgroup>();
      group->within_reduction = context->inherited.reduction;
      context->ensure_scope().taskgroups.push_back(std::move(group));
    }
  });
}

SLUICE_EXPORT void __kmpc_end_taskgroup(Location location, std::int32_t thread) noexcept {
  trace::Wait traced(site_of("taskgroup", location));
  libomp().end_taskgroup(location, thread);
  or_fatal([&] {
    TaskContext* const context = TaskContext::current(thread);
    const bool is_seen =
        context != nullptr && context->scope != nullptr && !context->scope->taskgroups.empty();
    if (!is_seen || context->scope->taskgroups.back()->join.is_idle()) traced.discard();
    if (!is_seen) return;
    auto& groups = context->scope->taskgroups;
    if (!groups.back()->join.is_idle()) {
      groups.back()->join.wait();
      the_runtime().trim_memory();
    }
    if (check::is_on()) check::Node::current().pass(groups.back()->join.past());
    context->inherited.reduction = groups.back()->within_reduction;
    groups.pop_back();
  });
}

SLUICE_EXPORT void* __kmpc_taskred_init(std::int32_t thread, std::int32_t count,
                                        void* items) noexcept {
  note_reduction(thread);
  return libomp().taskred_init(thread, count, items);
}

SLUICE_EXPORT void* __kmpc_taskred_modifier_init(Location location, std::int32_t thread,
                                                 std::int32_t is_worksharing, std::int32_t count,
                                                 void* items) noexcept {
  void* const group =
      libomp().taskred_modifier_init(location, thread, is_worksharing, count, items);
  note_reduction(thread);
  return group;
}

SLUICE_EXPORT void* __kmpc_task_reduction_get_th_data(std::int32_t thread, void* taskgroup,
                                                      void* item) noexcept {
  task_reductions::note_participant();
  return libomp().reduction_copy(thread, taskgroup, item);
}

SLUICE_EXPORT void* __kmpc_task_allow_completion_event(Location location, std::int32_t thread,
                                                       KmpTask* task) noexcept {
  void* const event = libomp().allow_completion_event(location, thread, task);
  host_task::set_event(task, event);
  return event;
}

SLUICE_EXPORT void omp_fulfill_event(void* event) noexcept {
  or_fatal([&] { detached_tasks::arrive(event); });
  libomp().fulfill_event(event);
}

// A target task's entry applies its thread_limit to the current task, which must not be its parent.
SLUICE_EXPORT void __kmpc_set_thread_limit(Location location, std::int32_t thread,
                                           std::int32_t limit) noexcept {
  if (TargetTask* const task = TargetTask::running()) task->isolate();
  if (libomp().set_thread_limit != nullptr) libomp().set_thread_limit(location, thread, limit);
}
