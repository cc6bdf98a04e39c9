#include "abi/host_kernel.h"

#include <atomic>
#include <optional>
#include <utility>

#include "abi/fast_path.h"
#include "abi/libomp_task.h"
#include "abi/task_context.h"
#include "support/thread.h"

namespace sluice::abi::host_kernel {
namespace {

/// What the omp_set_ routines change for the current task.
struct Settings {
  static Settings current() {
    const Libomp& real = libomp();
    Settings now{.threads = real.get_max_threads(),
                 .dynamic = real.get_dynamic(),
                 .active_levels = real.get_max_active_levels(),
                 .device = real.get_default_device(),
                 .allocator = real.get_default_allocator()};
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
};

// Those of the first kernel, which ran on a queue's new thread. Release and acquire publish them.
std::atomic<const Settings*> initial_settings{nullptr};

void note_initial(const Settings& settings) {
  static const Settings kFirst = settings;
  initial_settings.store(&kFirst, std::memory_order_release);
}

}  // namespace

bool may_run_here() {
  const Settings* const initial = initial_settings.load(std::memory_order_acquire);
  // A kernel's joins would wait for a detached task of this thread.
  if (initial == nullptr || !fast_path::in_use() || has_had_detachable_task()) return false;
  if (TaskContext::innermost() != nullptr || libomp().get_num_teams() > 1) return false;
  const TaskContext* const task = TaskContext::current(libomp().global_thread_num(&kNoLocation));
  return task != nullptr && (task->scope == nullptr || task->scope->taskgroups.empty()) &&
         Settings::current() == *initial;
}

void run(std::uint32_t thread_limit, const std::function<void()>& kernel) {
  const Libomp& real = libomp();
  const std::int32_t thread = real.global_thread_num(&kNoLocation);
  const Settings before = Settings::current();
  if (static thread_local bool is_new = on_runtime_thread(); std::exchange(is_new, false)) {
    note_initial(before);
    unbind_this_thread();  // Asking for the settings has bound it.
  }
  TeamJoins joins;
  TaskContext context;
  context.identity = TaskIdentity::current(thread);
  context.team = &joins;
  TaskContext* const outer = TaskContext::make_innermost(&context);
  {
    std::optional<IncludedTask> task;  // libomp cannot lift a limit, but forgets it with its task.
    if (thread_limit > 0 && std::cmp_less(thread_limit, real.get_thread_limit())) {
      task.emplace(thread);
      real.set_thread_limit(&kNoLocation, thread, static_cast<std::int32_t>(thread_limit));
    }
    kernel();
  }
  TaskContext::make_innermost(outer);
  for (Join& join : joins) join.wait();
  context.end_scope();
  if (Settings::current() != before) before.apply();
}

}  // namespace sluice::abi::host_kernel
