#include "runtime/waiting_calls.h"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>

#include "backend/host/host_module.h"
#include "backend/platform.h"
#include "check/blocks.h"
#include "check/check.h"
#include "device/run_ahead.h"
#include "runtime/call_stubs.h"
#include "runtime/imports.h"
#include "runtime/loader_lock.h"
#include "support/options.h"
#include "support/signal_handler.h"
#include "support/thread.h"

namespace sluice::waiting_calls {
namespace {

using namespace std::string_view_literals;

constexpr std::array kClocks{"clock"sv,        "clock_gettime"sv, "ftime"sv,          "getrusage"sv,
                             "gettimeofday"sv, "omp_get_wtime"sv, "omp_get_wtime_"sv, "syscall"sv,
                             "time"sv,         "times"sv,         "timespec_get"sv};
constexpr std::array kProcessStarts{"daemon"sv,       "execl"sv,  "execle"sv, "execlp"sv,
                                    "execv"sv,        "execve"sv, "execvp"sv, "execvpe"sv,
                                    "fexecve"sv,      "fork"sv,   "popen"sv,  "posix_spawn"sv,
                                    "posix_spawnp"sv, "system"sv, "vfork"sv};
// Sluice calls these libraries itself, so their own imports are left alone.
constexpr std::array kSystemLibraries{"ld-linux"sv, "libc.so"sv,     "libc++"sv,
                                      "libdl.so"sv, "libgcc_s.so"sv, "libpthread.so"sv,
                                      "librt.so"sv, "libstdc++.so"sv};

// Release and acquire publish the slots and `foreign_code`.
std::atomic<unsigned long long> covered_modules{0};
std::atomic<const std::string*> foreign_code{nullptr};  // Says which. It is set for good.

// Relaxed: a thread that misses another's count is not yet ordered behind that thread's lock.
std::atomic<std::size_t> loader_calls{0};
thread_local std::size_t own_loader_calls = 0;

bool has_own_allocator = false;  // Guarded by the loader's lock.

// A signal handler comes at no particular point of the program, and may have interrupted `malloc`.
// A task that runs on one of Sluice's threads has waited before it began.
void wait_unless_interrupting(Address /*argument*/) noexcept {
  run_ahead::note_waiting_call();
  if (!run_ahead::is_pending() || run_ahead::is_interrupting() || on_runtime_thread()) return;
  const int error_number = errno;
  int could_cancel = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &could_cancel);
  if (!in_signal_handler()) or_fatal(run_ahead::wait_to_observe);
  pthread_setcancelstate(could_cancel, nullptr);
  errno = error_number;
}

// Another thread's failure may be a watchdog's, which is giving up on that very work.
void before_exit(Address status) noexcept {
  if (static_cast<int>(status) == 0 || run_ahead::is_own()) wait_unless_interrupting(status);
}

void before_new_thread(Address /*argument*/) noexcept { run_ahead::expect_other_thread(); }

// A new module's constructors run before it can be seen to.
void before_loader(Address argument) noexcept {
  loader_calls.fetch_add(1, std::memory_order_relaxed);
  ++own_loader_calls;
  wait_unless_interrupting(argument);
}

// The check reports memory that is freed while a deferred copy may need it.
void before_free(Address memory) noexcept {
  if (memory == 0 || !check::is_on()) return;
  const int error_number = errno;
  or_fatal([&] { check::note_free(memory, malloc_usable_size(pointer_to(memory))); });
  errno = error_number;
}

// Sluice's own deletions would come here through the program's allocator, and under the check's
// lock.
bool frees_memory(std::string_view name) {
  return !has_own_allocator && (name == "free" || name == "realloc" || name.starts_with("_ZdlPv") ||
                                name.starts_with("_ZdaPv"));
}

// Other ranks may time this one. MPI compares the addresses of its stock callbacks, named `_fn`.
bool is_mpi_call(std::string_view name) {
  return (name.starts_with("MPI_") || name.starts_with("PMPI_") || name.starts_with("mpi_")) &&
         name.find("_fn") == std::string_view::npos && name.find("_FN") == std::string_view::npos;
}

/// Null for a function that needs none.
call_stubs::Prelude prelude_for(std::string_view name) {
  if (check::is_on() && frees_memory(name)) return before_free;
  if (name.starts_with("_Z")) {
    if (name.ends_with("_clock3nowEv")) return wait_unless_interrupting;
    return name.starts_with("_ZNSt6thread15_M_start_thread") ? before_new_thread : nullptr;
  }
  if (name == "pthread_create" || name == "thrd_create") return before_new_thread;
  if (name == "dlopen" || name == "dlmopen" || name == "dlclose") return before_loader;
  if (name == "_exit" || name == "_Exit" || name == "quick_exit") return before_exit;
  const bool waits = std::ranges::count(kClocks, name) > 0 ||
                     std::ranges::count(kProcessStarts, name) > 0 || is_mpi_call(name);
  return waits ? wait_unless_interrupting : nullptr;
}

bool defines(const LoadedModule& module, const char* function) {
  return Imports(module).mentions(function) && module.contains(module.lookup(function));
}

// A wait allocates memory, so an allocator that reads a clock must not be made to wait.
bool is_of_the_program(const LoadedModule& module) {
  if (module.path.empty()) return true;
  const std::string file = std::filesystem::path(module.path).filename();
  const auto is_prefix = [&](std::string_view name) { return file.starts_with(name); };
  return !std::ranges::any_of(kSystemLibraries, is_prefix) && !backend::is_driver_file(file) &&
         !backend::host::is_host_module_path(module.path) && !module.is_sluice() &&
         !defines(module, "__kmpc_global_thread_num") && !defines(module, "malloc");
}

/// Empty if the module cannot reach a device unseen.
std::string describe_use_of_device(const LoadedModule& module) {
  std::string found;
  Imports(module).for_each_function([&](const Imports::Function& import) {
    const std::string_view name = import.name;
    if (name == "dlsym" || name == "dlvsym" || backend::is_driver_function(name))
      found = concat(module.name(), " calls ", name, ", and so may use the device itself");
  });
  return found;
}

/// Empty if the module can reach neither a device nor a clock unseen.
std::string describe_foreign_code(const LoadedModule& module) {
  std::string found = describe_use_of_device(module);
  if (found.empty() && (defines(module, "malloc") || defines(module, "_Znwm")))
    found = module.name() + " replaces malloc or operator new";
  return found;
}

// An executable that is not position-independent passes its own call stubs off as the functions.
void* definition_of(const char* name, const LoadedModule& user, std::span<const LoadedModule> all) {
  void* found = user.binding_of(name, all.front());
  if (!user.contains(found)) return found;
  for (const LoadedModule& module : all.subspan(1)) {
    if (found = module.lookup(name); found != nullptr) break;
  }
  return found;
}

bool try_redirect(const LoadedModule& module, std::span<const LoadedModule> all) {
  bool is_done = true;
  const Imports imports(module);
  imports.for_each_function([&](const Imports::Function& import) {
    const auto [name, slot, is_variable] = import;
    const call_stubs::Prelude prelude = prelude_for(name);
    if (prelude == nullptr) return;
    void* function = std::atomic_ref(*slot).load(std::memory_order_relaxed);
    if (is_variable && function != definition_of(name, module, all)) return;
    if (module.contains(function)) function = definition_of(name, module, all);
    if (function == nullptr || call_stubs::is_stub(function)) return;
    void* const stub = call_stubs::stub_for(function, prelude);
    is_done &= stub != nullptr && imports.try_redirect(slot, stub);
  });
  return is_done;
}

/// Needs the loader's lock. Returns what rules out running ahead, if anything.
std::string redirect_all() {
  const std::vector<LoadedModule> all = loaded_modules();
  std::vector<LoadedModule> own;
  std::ranges::copy_if(all, std::back_inserter(own), is_of_the_program);
  if (check::is_on()) {
    for (const LoadedModule& module : own) {
      for (const char* const name : {"_Znwm", "_Znam", "_ZdlPv", "_ZdlPvm"})
        has_own_allocator |= defines(module, name);
      if (!describe_use_of_device(module).empty()) check::blocks::note_foreign_code();
    }
  } else if (options().run_ahead == RunAhead::automatic) {
    for (const LoadedModule& module : own) {
      if (std::string found = describe_foreign_code(module); !found.empty()) return found;
    }
  }
  for (const LoadedModule& module : own) {
    if (!try_redirect(module, all)) return "the imports of " + module.name() + " cannot be changed";
  }
  return {};
}

}  // namespace

void redirect() {
  if (options().run_ahead == RunAhead::never && !check::is_on()) return;
  under_loader_lock([] {
    const unsigned long long loaded = modules_ever_loaded();
    if (loaded == covered_modules.load(std::memory_order_relaxed)) return;
    if (foreign_code.load(std::memory_order_relaxed) != nullptr) return;
    if (std::string found = redirect_all(); !found.empty())
      foreign_code.store(new std::string(std::move(found)), std::memory_order_release);
    covered_modules.store(loaded, std::memory_order_release);
  });
}

bool cover_all_modules() {
  if (foreign_code.load(std::memory_order_acquire) == nullptr &&
      modules_ever_loaded() != covered_modules.load(std::memory_order_acquire)) {
    // A constructor that another thread runs holds the loader's lock, and may wait for this thread.
    if (loader_calls.load(std::memory_order_relaxed) != own_loader_calls) {
      run_ahead::note(run_ahead::Reason::foreign_code,
                      "another thread has opened or closed a library");
      return false;
    }
    redirect();
  }
  const std::string* const found = foreign_code.load(std::memory_order_acquire);
  if (found != nullptr) run_ahead::note(run_ahead::Reason::foreign_code, found->c_str());
  return found == nullptr;
}

}  // namespace sluice::waiting_calls
