#include "abi/fast_path.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "abi/loaded_modules.h"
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

struct SlowReason {
  std::mutex mutex;
  std::string text;  // Guarded by mutex.
};

std::atomic<bool> slow{false};                       // Relaxed: it publishes nothing.
std::atomic<unsigned long long> checked_modules{0};  // Release and acquire publish `slow`.

bool is_openmp_runtime(const LoadedModule& module) {
  return module.contains(module.lookup("GOMP_barrier"));
}

void check(const LoadedModule& module, const LoadedModule& sluice, const void* global_hook) {
  if (!module.calls_libomp && !module.has_unseen_barriers) return;
  if (module.is_sluice() || backend::host::is_host_module_path(module.path)) return;
  if (is_openmp_runtime(module)) return;
  const std::string name = module.path.empty() ? "the program" : module.path;
  if (module.has_unseen_barriers) {
    leave(concat(name, " has barriers compiled by gcc, which Sluice cannot see"));
  } else if (!sluice.contains(global_hook != nullptr ? global_hook : module.lookup(kHook))) {
    leave(concat(name, " calls libomp directly; link Sluice ahead of libomp or use `sluice run`"));
  }
}

}  // namespace

bool in_use() { return !slow.load(std::memory_order_relaxed); }

void check_modules() {
  if (!in_use() || options().scheduler == SchedulerChoice::sluice) return;
  if (options().scheduler == SchedulerChoice::libomp) {
    leave("SLUICE_SCHEDULER=libomp");
    return;
  }
  const unsigned long long loaded = modules_ever_loaded();
  if (loaded == checked_modules.load(std::memory_order_acquire)) return;
  const std::vector<LoadedModule> modules = loaded_modules();
  const LoadedModule& sluice = *std::ranges::find_if(modules, &LoadedModule::is_sluice);
  const void* const global_hook = modules.front().lookup(kHook);
  for (const LoadedModule& module : modules) check(module, sluice, global_hook);
  checked_modules.store(loaded, std::memory_order_release);
}

void leave(const std::string& reason) {
  auto& first = immortal<SlowReason>();
  std::unique_lock lock(first.mutex);
  if (slow.exchange(true, std::memory_order_relaxed)) return;
  first.text = reason;
  lock.unlock();
  tell_trace();
  // The tasks and joins that Sluice does not see would not wait for what it has scheduled so far.
  if (process::may_wait_at_exit()) Runtime::get().drain();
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
