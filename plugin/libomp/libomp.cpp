#include "libomp/libomp.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <optional>

#include "runtime/imports.h"
#include "runtime/loader_lock.h"
#include "support/bound_once.h"
#include "support/shared_library.h"

namespace sluice {
namespace {

static_assert(sizeof(KmpTask) == 40 && sizeof(Dependence) == 24 && sizeof(SourceLocation) == 24);

std::optional<LoadedModule> find_loaded_libomp() {
  const std::vector<LoadedModule> copies = copies_of_libomp(loaded_modules());
  return copies.empty() ? std::nullopt : std::optional(copies.front());
}

// libomp looks the function up once, as it starts, and aborts if it later has to do without.
bool has_found_sluices_poll(const LoadedModule& runtime) {
  bool found = false;
  under_loader_lock([&] {
    const std::vector<LoadedModule> modules = loaded_modules();
    const auto sluice = std::ranges::find_if(modules, &LoadedModule::is_sluice);
    const bool came_in_time =
        sluice < std::ranges::find(modules, runtime.begin, &LoadedModule::begin) ||
        Imports(modules.front()).mentions("libomptarget.so");
    found = came_in_time && sluice->contains(modules.front().lookup("__tgt_target_nowait_query"));
  });
  return found;
}

Libomp bind_libomp() {
  std::optional<LoadedModule> module = find_loaded_libomp();
  if (!module) {
    static_cast<void>(SharedLibrary({"libomp.so.5", "libomp.so"}));
    module = find_loaded_libomp();
  }
  if (!module) throw Error("LLVM's libomp is not in the process and cannot be loaded");

  const SharedLibrary library({module->path.c_str()});
  Libomp real{};
  library.bind(real.task_alloc, "__kmpc_omp_task_alloc");
  library.bind(real.task, "__kmpc_omp_task");
  library.bind(real.task_with_deps, "__kmpc_omp_task_with_deps");
  library.bind(real.task_begin_if0, "__kmpc_omp_task_begin_if0");
  library.bind(real.task_complete_if0, "__kmpc_omp_task_complete_if0");
  library.bind(real.taskloop, "__kmpc_taskloop");
  library.bind(real.taskloop_5, "__kmpc_taskloop_5");
  library.bind(real.taskwait, "__kmpc_omp_taskwait");
  library.bind(real.taskyield, "__kmpc_omp_taskyield");
  library.bind(real.wait_deps, "__kmpc_omp_taskwait_deps_51");
  library.bind(real.taskgroup, "__kmpc_taskgroup");
  library.bind(real.end_taskgroup, "__kmpc_end_taskgroup");
  library.bind(real.taskred_init, "__kmpc_taskred_init");
  library.bind(real.taskred_modifier_init, "__kmpc_taskred_modifier_init");
  library.bind(real.reduction_copy, "__kmpc_task_reduction_get_th_data");
  library.bind(real.allow_completion_event, "__kmpc_task_allow_completion_event");
  library.bind(real.fulfill_event, "omp_fulfill_event");
  library.bind(real.has_task_team, "__kmpc_omp_has_task_team");
  library.bind(real.get_cancellation, "omp_get_cancellation");
  library.bind(real.fork_call, "__kmpc_fork_call");
  library.bind(real.fork_teams, "__kmpc_fork_teams");
  library.bind(real.push_num_threads, "__kmpc_push_num_threads");
  library.bind(real.serialized_parallel, "__kmpc_serialized_parallel");
  library.bind(real.end_serialized_parallel, "__kmpc_end_serialized_parallel");
  library.bind(real.barrier, "__kmpc_barrier");
  library.bind(real.cancel_barrier, "__kmpc_cancel_barrier");
  library.bind(real.copyprivate, "__kmpc_copyprivate");
  library.bind(real.set_thread_limit, "__kmpc_set_thread_limit");
  library.bind(real.global_thread_num, "__kmpc_global_thread_num");
  library.bind(real.async_handle_ptr, "__kmpc_omp_get_target_async_handle_ptr");
  library.bind(real.get_default_allocator, "omp_get_default_allocator");
  library.bind(real.get_default_device, "omp_get_default_device");
  library.bind(real.get_dynamic, "omp_get_dynamic");
  library.bind(real.get_level, "omp_get_level");
  library.bind(real.get_max_active_levels, "omp_get_max_active_levels");
  library.bind(real.get_max_threads, "omp_get_max_threads");
  library.bind(real.get_num_teams, "omp_get_num_teams");
  library.bind(real.get_proc_bind, "omp_get_proc_bind");
  library.bind(real.get_schedule, "omp_get_schedule");
  library.bind(real.get_num_threads, "omp_get_num_threads");
  library.bind(real.get_thread_limit, "omp_get_thread_limit");
  library.bind(real.get_thread_num, "omp_get_thread_num");
  library.bind(real.in_explicit_task, "omp_in_explicit_task");
  library.bind(real.pause_resource, "omp_pause_resource");
  library.bind(real.set_default_allocator, "omp_set_default_allocator");
  library.bind(real.set_default_device, "omp_set_default_device");
  library.bind(real.set_dynamic, "omp_set_dynamic");
  library.bind(real.set_max_active_levels, "omp_set_max_active_levels");
  library.bind(real.set_num_threads, "omp_set_num_threads");
  library.bind(real.set_schedule, "omp_set_schedule");
  library.try_bind(real.connect_to_tool, "ompt_libomp_connect");
  real.code_begin = module->begin;
  real.code_end = module->end;
  real.polls_through_sluice = has_found_sluices_poll(*module);
  return real;
}

}  // namespace

// By what it defines, not by name: programs also bring it along as libiomp5 or in a wheel.
std::vector<LoadedModule> copies_of_libomp(const std::vector<LoadedModule>& modules) {
  std::vector<LoadedModule> copies;
  std::ranges::copy_if(modules, std::back_inserter(copies), [](const LoadedModule& module) {
    return module.calls_libomp && module.contains(module.lookup("__kmpc_global_thread_num"));
  });
  return copies;
}

void warn_of_unfit_libomp(const std::vector<LoadedModule>& copies) {
  // Relaxed: they only elect the thread that warns.
  static std::atomic_flag knows_of_age;
  static std::atomic_flag knows_of_copy;
  if (copies.empty()) return;
  // libomp does not tell its release, but this came with 19.
  if (!knows_of_age.test_and_set(std::memory_order_relaxed) &&
      copies.front().lookup("__kmpc_dispatch_deinit") == nullptr) {
    warn(copies.front().name() + " is older than LLVM 19's libomp, and is not tested with Sluice");
  }
  if (copies.size() > 1 && !knows_of_copy.test_and_set(std::memory_order_relaxed)) {
    warn(concat("the process has two copies of libomp, ", copies[0].name(), " and ",
                copies[1].name(),
                ". Sluice passes all tasks and teams to the first, so code that is bound to the "
                "second can go wrong; preload one of them"));
  }
}

bool may_have_tool() {
  const std::optional<LoadedModule> runtime = find_loaded_libomp();
  if (!runtime) return false;
  return std::getenv("OMP_TOOL_LIBRARIES") != nullptr ||
         std::ranges::any_of(loaded_modules(), [&](const LoadedModule& module) {
           return module.begin != runtime->begin &&
                  module.contains(module.lookup("ompt_start_tool"));
         });
}

const Libomp& libomp() {
  static constinit BoundOnce<Libomp> bound;
  return bound.get([] { return or_fatal(bind_libomp); });
}

}  // namespace sluice
