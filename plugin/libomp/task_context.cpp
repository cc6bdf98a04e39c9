#include "libomp/task_context.h"

#include <utility>

#include "libomp/libomp.h"
#include "libomp/libomp_task.h"
#include "runtime/process.h"
#include "support/thread.h"

namespace sluice {
namespace {

thread_local TaskContext* innermost_context = nullptr;
// No destructor, so that static destructors can still create tasks.
thread_local TaskContext initial_context;
thread_local LentJoins* initial_joins = nullptr;  // Owned.

void forget_initial_task() {
  // If `exit` was called inside a taskgroup, its tasks may still refer to it.
  if (initial_context.scope != nullptr && !initial_context.scope->taskgroups.empty()) return;
  initial_context.end_scope();
  delete std::exchange(initial_joins, nullptr);
  initial_context = {};
}

/// The end of a thread is the end of its implicit parallel region, and so a join. The runtime's
/// threads make no target tasks.
void end_initial_task(void* /*unused*/) {
  if (initial_context.team == nullptr) return;
  if (!on_runtime_thread()) {
    if (!process::may_wait_at_exit()) return;
    or_fatal([] {
      for (Join& join : *initial_context.team) join.wait();
      pass_all(*initial_context.team);
    });
  }
  forget_initial_task();
}

struct InitialTaskEnd : Immovable {
  ~InitialTaskEnd() {
    if (process::may_wait_at_exit()) or_fatal(wait_for_lone_stand_ins);
    end_initial_task(nullptr);
  }
};

TaskContext& initial_task(TaskIdentity identity) {
  if (initial_context.team == nullptr) {
    initial_joins = new LentJoins;
    initial_context.team = &**initial_joins;
    // For the tasks that later destructors make, and for a main thread that calls pthread_exit.
    at_thread_end<end_initial_task>(&initial_context);
    // A thread_local's destructor comes before the destructors of the data that tasks may use.
    // Registering it takes the loader's lock, which a library's constructor may hold while it waits
    // for the runtime.
    if (!on_runtime_thread()) {
      static thread_local const InitialTaskEnd end;
    }
  }
  initial_context.identity = identity;
  return initial_context;
}

}  // namespace

TaskIdentity TaskIdentity::current(std::int32_t thread) {
  const Libomp& real = libomp();
  return {.task = static_cast<const void*>(real.async_handle_ptr(thread)),
          .level = real.get_level()};
}

TaskContext* TaskContext::current(std::int32_t thread) {
  const TaskIdentity identity = TaskIdentity::current(thread);
  if (innermost_context != nullptr) {
    return innermost_context->identity == identity ? innermost_context : nullptr;
  }
  if (identity.level != 0) return nullptr;
  if (initial_context.identity == identity) return &initial_context;
  return libomp().in_explicit_task() != 0 ? nullptr : &initial_task(identity);
}

TaskContext* TaskContext::innermost() { return innermost_context; }

TaskContext& TaskContext::innermost_or_initial() {
  return innermost_context != nullptr ? *innermost_context : initial_context;
}

TaskContext* TaskContext::make_innermost(TaskContext* context) {
  return std::exchange(innermost_context, context);
}

EnclosingJoins TaskContext::joins_for_child() const {
  const bool has_taskgroup = scope != nullptr && !scope->taskgroups.empty();
  return {.taskgroup = has_taskgroup ? &scope->taskgroups.back()->join : inherited.taskgroup,
          .barrier = team != nullptr ? &(*team)[barriers_passed % 2] : inherited.barrier,
          .reduction = inherited.reduction};
}

Scope& TaskContext::ensure_scope() {
  if (scope == nullptr) scope = new Scope;
  return *scope;
}

void TaskContext::end_scope() { delete std::exchange(scope, nullptr); }

}  // namespace sluice
