#include "abi/task_context.h"

#include <utility>

#include "abi/libomp.h"
#include "abi/process.h"
#include "support/thread.h"

namespace sluice::abi {
namespace {

thread_local TaskContext* innermost_context = nullptr;
// No destructor, so that static destructors can still create tasks.
thread_local TaskContext initial_context;
thread_local bool had_blocked_task = false;

/// The end of a thread is the end of its implicit parallel region, and so a join.
struct InitialTaskEnd : Immovable {
  ~InitialTaskEnd() {
    if (!process::may_wait_at_exit()) return;
    or_fatal([] {
      for (Join& join : *initial_context.team) join.wait();
    });
    if (had_blocked_task) return;  // It would still refer to the joins.
    initial_context.end_scope();
    delete initial_context.team;
    initial_context = {};
  }
};

TaskContext& initial_task(TaskIdentity identity) {
  if (initial_context.team == nullptr) {
    initial_context.team = new TeamJoins;
    // The runtime's threads never end. Registering a destructor also takes the loader's lock, which
    // a library's constructor may hold while it waits for them.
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

void note_blocked_task() { had_blocked_task = true; }

}  // namespace sluice::abi
