#include "libomp/module_check.h"

#include <algorithm>
#include <atomic>

#include "backend/host/host_module.h"
#include "libomp/fast_path.h"
#include "libomp/gcc_barriers.h"
#include "libomp/libomp.h"
#include "libomp/libomp_check.h"
#include "libomp/the_runtime.h"
#include "runtime/imports.h"
#include "runtime/loader_lock.h"
#include "runtime/process.h"
#include "support/options.h"

namespace sluice::fast_path {
namespace {

// All hooks are bound alike, so one stands for them all.
constexpr const char* kHook = "__kmpc_omp_taskwait";

// Release and acquire publish the path that those modules have led to.
std::atomic<unsigned long long> checked_modules{0};
std::atomic<bool> has_target_tasks{false};  // Relaxed: `checked_modules` publishes it.

bool mentions_any(const Imports& imports, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(texts, [&](std::string_view text) { return imports.mentions(text); });
}

/// gcc's tasks and joins reach the hooks only through libomp's calls of its own entry points.
Bypass check_gcc_code(const LoadedModule& module, const LoadedModule& program,
                      const LoadedModule& runtime) {
  const Imports imports(module);
  const bool sees_barriers = try_hook_gcc_barriers(module, program, runtime);
  if (imports.mentions("GOMP_task") && !Imports(runtime).can_be_interposed(kHook) &&
      runtime.contains(module.binding_of("GOMP_task", program))) {
    return {Unseen::dependences,
            concat(module.name(), " has tasks or joins compiled by gcc, and ", runtime.name(),
                   " hides them from Sluice; use a libomp that is linked without -Bsymbolic")};
  }
  if (sees_barriers) return {};
  return {Unseen::joins, module.name() + " has barriers compiled by gcc, which Sluice cannot see"};
}

Bypass check_clang_code(const LoadedModule& module, const LoadedModule& program,
                        const LoadedModule& sluice) {
  if (sluice.contains(module.binding_of(kHook, program))) return {};
  const bool has_dependences = mentions_any(
      Imports(module),
      {"__kmpc_omp_task_with_deps", "__kmpc_omp_taskwait_deps", "__kmpc_omp_wait_deps"});
  return {
      has_dependences ? Unseen::dependences : Unseen::joins,
      module.name() + " calls libomp directly; link Sluice ahead of libomp or use `sluice run`"};
}

/// Needs the loader's lock.
std::vector<Bypass> find_bypasses() {
  const std::vector<LoadedModule> modules = loaded_modules();
  const LoadedModule& program = modules.front();
  const LoadedModule& sluice = *std::ranges::find_if(modules, &LoadedModule::is_sluice);
  const std::vector<LoadedModule> runtimes = copies_of_libomp();
  warn_of_unfit_libomp(runtimes);

  std::vector<Bypass> found;
  for (const LoadedModule& module : modules) {
    const bool has_gcc_code = Imports(module).mentions("GOMP_");
    const bool calls_libomp = module.names_libomp();
    if (!calls_libomp && !has_gcc_code) continue;
    if (module.is_sluice() || backend::host::is_host_module_path(module.path)) continue;
    if (module.contains(module.lookup("GOMP_barrier"))) continue;  // It is an OpenMP runtime.
    if (Imports(module).mentions("__kmpc_omp_target_task_alloc"))
      has_target_tasks.store(true, std::memory_order_relaxed);
    if (calls_libomp) found.push_back(check_clang_code(module, program, sluice));
    if (has_gcc_code && !runtimes.empty())
      found.push_back(check_gcc_code(module, program, runtimes.front()));
  }
  return found;
}

// The tasks and joins that Sluice does not see would not wait for what it has scheduled so far.
void leave(const Bypass& bypass) {
  if (note_bypass(bypass) && process::may_wait_at_exit()) the_runtime().drain();
}

}  // namespace

void check_modules() {
  const unsigned long long loaded = modules_ever_loaded();
  if (loaded == checked_modules.load(std::memory_order_acquire)) return;
  if (options().scheduler == SchedulerChoice::libomp)
    leave({Unseen::joins, "SLUICE_SCHEDULER=libomp"});
  std::vector<Bypass> bypasses;
  under_loader_lock([&] { bypasses = find_bypasses(); });
  if (options().scheduler != SchedulerChoice::sluice) std::ranges::for_each(bypasses, leave);
  checked_modules.store(loaded, std::memory_order_release);
}

bool may_miss_target_tasks() {
  return !in_use() && has_target_tasks.load(std::memory_order_relaxed);
}

void note_task_from_libomp() {
  if (in_use()) leave({Unseen::dependences, "a target task came from libomp, not through Sluice"});
  warn_if_slow();
}

}  // namespace sluice::fast_path
