#include "abi/fast_path.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "abi/gcc_barriers.h"
#include "abi/imports.h"
#include "abi/libomp.h"
#include "abi/loader_lock.h"
#include "abi/process.h"
#include "abi/runtime.h"
#include "backend/host/host_module.h"
#include "support/options.h"
#include "support/text.h"
#include "trace/trace.h"

namespace sluice::abi::fast_path {
namespace {

// All hooks are bound alike, so one stands for them all.
constexpr const char* kHook = "__kmpc_omp_taskwait";

/// What passes Sluice by. Each includes the one before.
enum class Unseen { nothing, joins, dependences };

struct Bypass {
  Unseen unseen = Unseen::nothing;
  std::string reason = {};
};

struct SlowReason {
  std::mutex mutex;
  std::string text;  // Guarded by mutex.
};

std::atomic<Unseen> most_unseen{Unseen::nothing};    // Stored under that mutex. Relaxed.
std::atomic<unsigned long long> checked_modules{0};  // Release and acquire publish the above.

bool mentions_any(const Imports& imports, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(texts, [&](std::string_view text) { return imports.mentions(text); });
}

/// gcc's tasks and joins reach the hooks only through libomp's calls of its own entry points.
Bypass check_gcc_code(const LoadedModule& module, const LoadedModule& program,
                      const LoadedModule& runtime) {
  const Imports imports(module);
  if (imports.mentions("GOMP_task") && !Imports(runtime).can_be_interposed(kHook) &&
      runtime.contains(module.binding_of("GOMP_task", program))) {
    return {Unseen::dependences,
            concat(module.name(), " has tasks or joins compiled by gcc, and ", runtime.name(),
                   " hides them from Sluice; use a libomp that is linked without -Bsymbolic")};
  }
  if (try_hook_gcc_barriers(module, program, runtime)) return {};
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
  const std::vector<LoadedModule> runtimes = copies_of_libomp(modules);
  warn_of_unfit_libomp(runtimes);

  std::vector<Bypass> found;
  for (const LoadedModule& module : modules) {
    if (!module.calls_libomp && !module.calls_libgomp) continue;
    if (module.is_sluice() || backend::host::is_host_module_path(module.path)) continue;
    if (module.contains(module.lookup("GOMP_barrier"))) continue;  // It is an OpenMP runtime.
    if (module.calls_libomp) found.push_back(check_clang_code(module, program, sluice));
    if (module.calls_libgomp && !runtimes.empty())
      found.push_back(check_gcc_code(module, program, runtimes.front()));
  }
  return found;
}

/// Blocks until the work in flight has finished. SLUICE_STATS reports the first reason.
void leave(const Bypass& bypass) {
  auto& first = immortal<SlowReason>();
  std::unique_lock lock(first.mutex);
  if (bypass.unseen <= most_unseen.load(std::memory_order_relaxed)) return;
  if (in_use()) first.text = bypass.reason;
  most_unseen.store(bypass.unseen, std::memory_order_relaxed);
  lock.unlock();
  tell_trace();
  // The tasks and joins that Sluice does not see would not wait for what it has scheduled so far.
  if (process::may_wait_at_exit()) Runtime::get().drain();
}

}  // namespace

bool in_use() { return most_unseen.load(std::memory_order_relaxed) == Unseen::nothing; }

bool sees_all_dependences() {
  return most_unseen.load(std::memory_order_relaxed) != Unseen::dependences;
}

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

void note_task_from_libomp() {
  if (in_use()) leave({Unseen::dependences, "a target task came from libomp, not through Sluice"});
  warn_if_slow();
}

void warn_if_slow() {
  static std::atomic_flag has_warned;  // Relaxed: it only elects the thread that does.
  if (!in_use() && !has_warned.test_and_set(std::memory_order_relaxed))
    warn(concat("target tasks go through libomp, as the path is ", describe()));
}

void tell_trace() {
  auto& first = immortal<SlowReason>();
  const std::lock_guard lock(first.mutex);
  if (!in_use()) trace::note_slow_path(first.text);
}

std::string describe() {
  auto& first = immortal<SlowReason>();
  const std::lock_guard lock(first.mutex);
  return in_use() ? "fast" : concat("slow (", first.text, ')');
}

}  // namespace sluice::abi::fast_path
