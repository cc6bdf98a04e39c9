#include "libomp/host_kernel.h"

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <optional>
#include <utility>

#include "libomp/fast_path.h"
#include "libomp/libomp_task.h"
#include "libomp/task_context.h"
#include "libomp/thread_settings.h"
#include "support/backoff.h"
#include "support/processor.h"
#include "support/stack.h"
#include "support/thread.h"

namespace sluice::host_kernel {
namespace {

// Passed as the thread limit of a kernel that is launched while libomp ends its threads.
constexpr std::uint32_t kWithoutLibomp = UINT32_MAX;

/// What the omp_set_ routines change for the current task, and how the thread rounds.
struct Settings {
  static Settings current() {
    const Libomp& real = libomp();
    Settings now{.threads = real.get_max_threads(),
                 .dynamic = real.get_dynamic(),
                 .active_levels = real.get_max_active_levels(),
                 .device = real.get_default_device(),
                 .allocator = real.get_default_allocator(),
                 .floating_point = processor::floating_point_modes()};
    real.get_schedule(&now.schedule, &now.chunk);
    return now;
  }

  void apply() const {
    const Libomp& real = libomp();
    real.set_num_threads(threads);
    real.set_dynamic(dynamic);
    real.set_max_active_levels(active_levels);
    real.set_default_device(device);
    real.set_default_allocator(allocator);
    real.set_schedule(schedule, chunk);
  }

  bool operator==(const Settings&) const = default;

  int threads = 0;
  int dynamic = 0;
  int active_levels = 0;
  int device = 0;
  std::uintptr_t allocator = 0;
  int schedule = 0;
  int chunk = 0;
  std::uint64_t floating_point = 0;
};

/// The thread's modes and exception flags. `fegetenv` and `fesetenv` would take a twentieth of a
/// short region's time.
class FloatingPointState {
 public:
  FloatingPointState() { fegetmode(&modes_); }

  void restore() const {
    fesetmode(&modes_);
    processor::set_floating_point_status(status_);
    if (std::fetestexcept(FE_ALL_EXCEPT) == exceptions_) return;
    std::feclearexcept(FE_ALL_EXCEPT);
    fesetexcept(exceptions_);
  }

 private:
  femode_t modes_{};
  const std::uint64_t status_ = processor::floating_point_status();
  const int exceptions_ = std::fetestexcept(FE_ALL_EXCEPT);
};

// The settings that the first kernel found on a queue's new thread. Release and acquire publish
// them.
std::atomic<const Settings*> initial_settings{nullptr};

// Odd while the main thread runs a kernel. Release and acquire publish what that wrote.
std::atomic<std::uint64_t> main_thread_turns{0};

thread_local bool has_had_host_team = false;

void note_initial(const Settings& settings) {
  // To ask libomp for a thread's settings would bind it to an OpenMP place.
  if (libomp().get_proc_bind() != 0) return;
  static const Settings kFirst = settings;
  initial_settings.store(&kFirst, std::memory_order_release);
}

bool in_plain_initial_task() {
  if (TaskContext::innermost() != nullptr) return false;
  const Scope* const scope = TaskContext::innermost_or_initial().scope;
  const Libomp& real = libomp();
  return (scope == nullptr || scope->taskgroups.empty()) && real.get_level() == 0 &&
         real.in_explicit_task() == 0 && real.get_num_teams() == 1;
}

void run_as_initial_task(std::int32_t thread, std::uint32_t thread_limit,
                         const std::function<void()>& kernel) {
  const Libomp& real = libomp();
  const LentJoins joins;
  TaskContext context;
  context.identity = TaskIdentity::current(thread);
  context.team = &*joins;
  TaskContext* const outer = TaskContext::make_innermost(&context);
  {
    std::optional<IncludedTask> task;  // libomp cannot lift a limit, but forgets it with its task.
    if (thread_limit > 0 && real.set_thread_limit != nullptr &&
        std::cmp_less(thread_limit, real.get_thread_limit())) {
      task.emplace(thread);
      real.set_thread_limit(&kNoLocation, thread, static_cast<std::int32_t>(thread_limit));
    }
    kernel();
  }
  TaskContext::make_innermost(outer);
  for (Join& join : *joins) join.wait();
  context.end_scope();
}

/// Whether a kernel could not tell the calling thread from a new one. Running there spares two
/// hand-overs, and a second set of libomp's spinning threads.
bool may_run_here() {
  const Settings* const initial = initial_settings.load(std::memory_order_acquire);
  // A kernel's joins would wait for a detached task of this thread.
  if (initial == nullptr || !fast_path::in_use() || has_had_detachable_task()) return false;
  return !has_had_host_team && stack::main_has_enough() && in_plain_initial_task() &&
         Settings::current() == *initial;
}

}  // namespace

void complete(LaunchRequest& request, bool nowait) {
  if (!thread_settings::are_available()) {
    request.threads = {kWithoutLibomp};
    request.may_run_on_caller = !nowait;
    return;
  }
  // The compiled code has set its thread_limit on this thread, which may not run the kernel.
  request.threads = {static_cast<std::uint32_t>(libomp().get_thread_limit())};
  request.may_run_on_caller = !nowait && may_run_here();
}

void note_host_team() { has_had_host_team = true; }

void wait_for_main_thread() {
  const std::uint64_t turn = main_thread_turns.load(std::memory_order_acquire);
  if (turn % 2 == 0) return;
  for (const Backoff backoff; main_thread_turns.load(std::memory_order_acquire) == turn;) {
    backoff.pause();
  }
}

void run(std::uint32_t thread_limit, const std::function<void()>& kernel) {
  if (thread_limit == kWithoutLibomp) {
    kernel();
    return;
  }
  const int error_number = errno;
  const FloatingPointState floating_point;
  const std::int32_t thread = libomp().global_thread_num(&kNoLocation);
  const Settings before = Settings::current();
  const bool on_queue = on_runtime_thread();
  if (static thread_local bool is_new = on_queue; std::exchange(is_new, false)) {
    note_initial(before);
    unbind_this_thread();  // Asking for the settings has bound it.
  }
  if (!on_queue) main_thread_turns.fetch_add(1, std::memory_order_release);
  run_as_initial_task(thread, thread_limit, kernel);
  if (!on_queue) main_thread_turns.fetch_add(1, std::memory_order_release);
  floating_point.restore();
  if (Settings::current() != before) before.apply();
  errno = error_number;
}

}  // namespace sluice::host_kernel
