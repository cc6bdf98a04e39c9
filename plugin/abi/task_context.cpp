#include "abi/task_context.h"

#include <pthread.h>

#include <utility>

#include "abi/libomp.h"
#include "abi/process.h"
#include "resources/resource_pool.h"
#include "support/thread.h"

namespace sluice::abi {
namespace {

thread_local TaskContext* innermost_context = nullptr;
// No destructor, so that static destructors can still create tasks.
thread_local TaskContext initial_context;
thread_local LentJoins* initial_joins = nullptr;  // Owned.

struct JoinPool : ResourcePool<TeamJoins> {
  JoinPool() : ResourcePool([] { return std::make_unique<TeamJoins>(); }) {}
};

void forget_initial_task(void* /*unused*/) {
  // If `exit` was called inside a taskgroup, its tasks may still refer to it.
  if (initial_context.scope != nullptr && !initial_context.scope->taskgroups.empty()) return;
  initial_context.end_scope();
  delete std::exchange(initial_joins, nullptr);
  initial_context = {};
}

/// The end of a thread is the end of its implicit parallel region, and so a join.
struct InitialTaskEnd : Immovable {
  ~InitialTaskEnd() {
    if (!process::may_wait_at_exit()) return;
    or_fatal([] {
      for (Join& join : *initial_context.team) join.wait();
    });
    forget_initial_task(nullptr);
  }
};

// The runtime's threads make no target tasks. Registering a destructor as above also takes the
// loader's lock, which a library's constructor may hold while it waits for them.
void forget_at_end_of_runtime_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, forget_initial_task) != 0)
      throw Error("the process is out of thread keys");
    return made;
  }();
  pthread_setspecific(key, &initial_context);
}

TaskContext& initial_task(TaskIdentity identity) {
  if (initial_context.team == nullptr) {
    initial_joins = new auto(borrow_team_joins());
    initial_context.team = &**initial_joins;
    if (on_runtime_thread()) {
      forget_at_end_of_runtime_thread();
    } else {
      static thread_local const InitialTaskEnd end;
    }
  }
  initial_context.identity = identity;
  return initial_context;
}

}  // namespace

LentJoins borrow_team_joins() { return immortal<JoinPool>().acquire(); }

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
  EnclosingJoins joins = inherited;
  if (team != nullptr) joins.barrier = &(*team)[barriers_passed % 2];
  if (scope != nullptr && !scope->taskgroups.empty())
    joins.taskgroup = &scope->taskgroups.back()->join;
  return joins;
}

Scope& TaskContext::ensure_scope() {
  if (scope == nullptr) scope = new Scope;
  return *scope;
}

void TaskContext::end_scope() { delete std::exchange(scope, nullptr); }

}  // namespace sluice::abi
