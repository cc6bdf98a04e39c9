// libomp's entry points for parallel regions and barriers. They are hooked because no libomp task
// can stand for device work at a barrier: libomp waits there only for the detached children of
// implicit tasks, not for those of explicit tasks that have ended.
#include "libomp/team_hooks.h"

#include <algorithm>
#include <cstdarg>
#include <utility>
#include <vector>

#include "backend/host/crash_report.h"
#include "backend/host/executing_device.h"
#include "libomp/host_kernel.h"
#include "libomp/libomp.h"
#include "libomp/libomp_task.h"
#include "libomp/task_context.h"
#include "libomp/the_runtime.h"
#include "libomp/unseen_order.h"
#include "runtime/exported.h"
#include "support/options.h"
#include "support/small_vector.h"
#include "support/thread.h"
#include "support/word_call.h"
#include "trace/scopes.h"

using sluice::backend::host::ExecutingDevice;
using sluice::backend::host::KernelContext;
using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

using Words = SmallVector<void*, 24>;

struct ForkedRegion {
  Microtask body = nullptr;
  Words words;  // The body's arguments, of which the first two differ between threads.
  std::optional<KernelContext> kernel;
  bool is_league = false;
  LentJoins joins;
  const std::shared_ptr<check::Node> checked = check::Node::if_checked();  // Each thread clones it.
};

struct SerializedRegion : TaskContext {
  LentJoins joins;
};

void wait_for_team(Location location, TeamJoins& joins) {
  const ScopeExit pass([&] { or_fatal([&] { pass_all(joins); }); });
  if (std::ranges::all_of(joins, &Join::is_idle)) return;
  const trace::Wait traced(site_of("barrier", location));
  or_fatal([&] {
    for (Join& join : joins) join.wait();
    the_runtime().trim_memory();
  });
}

void run_implicit_task(std::int32_t* thread, std::int32_t* thread_in_team, ForkedRegion* region) {
  unseen_order::after(region);
  std::optional<KernelContext> kernel = region->kernel;
  std::vector<std::byte> team_memory;
  if (kernel && region->is_league) {
    or_fatal([&] { team_memory.resize(kernel->team_memory.size()); });
    kernel->team_memory = team_memory;
  }
  if (kernel) or_fatal(backend::host::prepare_for_stack_overflow);
  const ExecutingDevice executing(kernel);
  TaskContext context;
  context.identity = TaskIdentity::current(*thread);
  context.team = &*region->joins;
  TaskContext* const outer = TaskContext::make_innermost(&context);
  or_fatal([&] {
    Words words;
    words.assign(region->words.begin(), region->words.end());
    words[0] = thread;
    words[1] = thread_in_team;
    const std::shared_ptr<check::Node> checked =
        region->checked ? region->checked->clone() : nullptr;
    if (checked) checked->begin(check::Node::Code::host);
    const check::Running running(checked.get());
    call_with_words(reinterpret_cast<AnyFunction>(region->body), words);
    if (!checked) return;
    checked->arrive_at((*context.team)[context.barriers_passed % 2].past());
    checked->end();
  });
  TaskContext::make_innermost(outer);
  context.end_scope();
  unseen_order::before(&*region->joins);
}

/// The values of `num_teams` and `thread_limit`, or zero where the clause is absent.
struct TeamsClauses {
  std::int32_t teams = 0;
  std::int32_t threads = 0;
};

thread_local constinit TeamsClauses next_teams_clauses;

// libomp reads OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT only without a suffix. It warns if it is
// asked for more threads than there are CPUs.
void push_device_limits(Location location, int device, TeamsClauses clauses) {
  const Options& given = options();
  if (!given.num_teams.has_suffix() && !given.teams_thread_limit.has_suffix()) return;
  const auto fill_in = [&](std::int32_t& clause, const DeviceLimit& limit, std::size_t most) {
    if (clause == 0)
      clause = static_cast<std::int32_t>(std::min(limit.on(device).value_or(0), most));
  };
  fill_in(clauses.teams, given.num_teams, cpus_at_start());
  const auto teams = static_cast<std::size_t>(std::max(clauses.teams, 1));
  fill_in(clauses.threads, given.teams_thread_limit,
          std::max<std::size_t>(cpus_at_start() / teams, 1));
  libomp().push_num_teams(location, libomp().global_thread_num(location), clauses.teams,
                          clauses.threads);
}

void fork_region(decltype(Libomp::fork_call) fork, Location location, std::int32_t count,
                 Microtask body, std::va_list arguments) {
  ForkedRegion region;
  region.body = body;
  region.kernel = ExecutingDevice::current();
  if (!region.kernel) host_kernel::note_host_team();
  region.is_league = fork == libomp().fork_teams;
  if (region.is_league) {
    const TeamsClauses clauses = std::exchange(next_teams_clauses, {});
    if (region.kernel) push_device_limits(location, region.kernel->device, clauses);
  }
  region.words.resize(2);
  for (std::int32_t i = 0; i < count; ++i) region.words.push_back(va_arg(arguments, void*));
  unseen_order::before(&region);
  fork(location, 1, reinterpret_cast<Microtask>(reinterpret_cast<AnyFunction>(run_implicit_task)),
       &region);
  unseen_order::after(&*region.joins);
  wait_for_team(location, *region.joins);
}

/// Runs libomp's barrier, then waits for the device work that the team created before it.
template <class Barrier>
void at_barrier(Location location, std::int32_t thread, const Barrier& barrier) noexcept {
  TaskContext* const context = or_fatal([&] { return TaskContext::current(thread); });
  or_fatal([&] { prepare_for_barrier(thread); });
  // libomp builds some barriers from others.
  if (context == nullptr || context->team == nullptr || context->in_barrier) {
    barrier();
    return;
  }
  trace::Wait traced(site_of("barrier", location));
  Join& join = (*context->team)[context->barriers_passed % 2];
  if (check::is_on()) or_fatal([&] { check::Node::current().arrive_at(join.past()); });
  context->in_barrier = true;
  barrier();
  context->in_barrier = false;
  ++context->barriers_passed;
  if (join.is_idle()) {
    traced.discard();
  } else {
    or_fatal([&] {
      join.wait();
      the_runtime().trim_memory();
    });
  }
  if (check::is_on()) or_fatal([&] { check::Node::current().pass(join.past()); });
  if (context->scope != nullptr) context->scope->dependences.clear();
}

}  // namespace

// NOLINTBEGIN(cert-dcl50-cpp)
SLUICE_EXPORT void __kmpc_fork_call(Location location, std::int32_t count, Microtask body,
                                    ...) noexcept {
  std::va_list arguments;
  va_start(arguments, body);
  or_fatal([&] { fork_region(libomp().fork_call, location, count, body, arguments); });
  va_end(arguments);
}

SLUICE_EXPORT void __kmpc_fork_teams(Location location, std::int32_t count, Microtask body,
                                     ...) noexcept {
  std::va_list arguments;
  va_start(arguments, body);
  or_fatal([&] { fork_region(libomp().fork_teams, location, count, body, arguments); });
  va_end(arguments);
}
// NOLINTEND(cert-dcl50-cpp)

SLUICE_EXPORT void __kmpc_push_num_teams(Location location, std::int32_t thread, std::int32_t teams,
                                         std::int32_t threads) noexcept {
  next_teams_clauses = {.teams = teams, .threads = threads};
  libomp().push_num_teams(location, thread, teams, threads);
}

SLUICE_EXPORT void __kmpc_push_num_teams_51(Location location, std::int32_t thread,
                                            std::int32_t least_teams, std::int32_t most_teams,
                                            std::int32_t threads) noexcept {
  next_teams_clauses = {.teams = most_teams, .threads = threads};
  libomp().push_num_teams_51(location, thread, least_teams, most_teams, threads);
}

SLUICE_EXPORT void __kmpc_serialized_parallel(Location location, std::int32_t thread) noexcept {
  if (libomp().get_level() > 0) or_fatal(wait_for_lone_stand_ins);
  libomp().serialized_parallel(location, thread);
  // libomp also comes here for forked regions of one thread, and does not always come to the end.
  if (libomp().owns(__builtin_return_address(0))) return;
  auto* const region = or_fatal([] { return new SerializedRegion; });
  region->identity = TaskIdentity::current(thread);
  region->team = &*region->joins;
  region->serialized = true;
  region->outer = TaskContext::make_innermost(region);
}

SLUICE_EXPORT void __kmpc_end_serialized_parallel(Location location, std::int32_t thread) noexcept {
  TaskContext* const context = TaskContext::innermost();
  const bool ours = context != nullptr && context->serialized &&
                    context->identity == TaskIdentity::current(thread);
  libomp().end_serialized_parallel(location, thread);
  if (!ours) return;
  const std::unique_ptr<SerializedRegion> region(static_cast<SerializedRegion*>(context));
  TaskContext::make_innermost(region->outer);
  wait_for_team(location, *region->joins);
  region->end_scope();
}

SLUICE_EXPORT void __kmpc_barrier(Location location, std::int32_t thread) noexcept {
  at_barrier(location, thread, [&] { libomp().barrier(location, thread); });
}

SLUICE_EXPORT std::int32_t __kmpc_cancel_barrier(Location location, std::int32_t thread) noexcept {
  std::int32_t cancelled = 0;
  at_barrier(location, thread, [&] { cancelled = libomp().cancel_barrier(location, thread); });
  return cancelled;
}

SLUICE_EXPORT void __kmpc_copyprivate(Location location, std::int32_t thread, std::size_t bytes,
                                      void* data, void (*copy)(void*, void*),
                                      std::int32_t is_source) noexcept {
  at_barrier(location, thread,
             [&] { libomp().copyprivate(location, thread, bytes, data, copy, is_source); });
}
