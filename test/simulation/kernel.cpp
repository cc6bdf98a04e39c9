#include "kernel.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <mutex>
#include <utility>
#include <vector>

namespace simulated {
namespace {

/// What a kernel's thread can ask about.
struct Team {
  const DeviceEnvironment* environment = nullptr;
  std::span<std::byte> shared_memory;
};

thread_local constinit Team this_team;
thread_local sigjmp_buf* way_out = nullptr;

template <std::size_t>
using Word = void*;

// The caller removes arguments from the stack, so the code never notices those beyond its own.
template <std::size_t... Index>
__attribute__((no_sanitize("undefined"))) void call_padded(
    Code code, std::span<void* const> words, std::index_sequence<Index...> /*count*/) {
  std::array<void*, sizeof...(Index)> padded{};
  std::ranges::copy(words, padded.begin());
  void* const* const word = padded.data();
  reinterpret_cast<void (*)(Word<Index>...)>(code)(word[Index]...);
}

void call_as(Team team, Code code, std::span<void* const> words) {
  constexpr std::size_t kFew = 16;
  const Team outer = std::exchange(this_team, team);
  if (words.size() <= kFew) {
    call_padded(code, words, std::make_index_sequence<kFew>{});
  } else {
    call_padded(code, words, std::make_index_sequence<kMostArgumentWords + 2>{});
  }
  this_team = outer;
}

struct ForkedRegion {
  Team team;
  bool is_league;
  Code body;
  std::vector<void*> words;  // The first two differ between threads.
};

void run_forked(void* thread, void* thread_in_team, const ForkedRegion* region) {
  Team team = region->team;
  std::vector<std::byte> own_memory(region->is_league ? team.shared_memory.size() : 0);
  if (region->is_league) team.shared_memory = own_memory;
  std::vector<void*> words = region->words;
  words[0] = thread;
  words[1] = thread_in_team;
  call_as(team, region->body, words);
}

/// Stands in for libomp's entry points that start threads, to tell those of their team.
template <bool IsLeague>
struct Fork {
  using Entry = void (*)(void* location, int count, Code body, ...);

  static Code bind(const char* name, void* twin) {
    void* const global = dlsym(RTLD_DEFAULT, name);
    real.store(reinterpret_cast<Entry>(global != nullptr ? global : dlsym(twin, name)),
               std::memory_order_relaxed);
    return reinterpret_cast<Code>(fork);
  }

  static void fork(void* location, int count, Code body, ...) {
    ForkedRegion region{this_team, IsLeague, body, std::vector<void*>(2)};
    std::va_list arguments;
    va_start(arguments, body);
    for (int i = 0; i < count; ++i) region.words.push_back(va_arg(arguments, void*));
    va_end(arguments);
    real.load(std::memory_order_relaxed)(location, 1, reinterpret_cast<Code>(run_forked), &region);
  }

  static inline std::atomic<Entry> real;  // Relaxed: every twin stores the same, before it runs.
};

int device_number() { return static_cast<int>(this_team.environment->device_number); }
int device_count() { return static_cast<int>(this_team.environment->device_count); }
void* dynamic_shared_memory() { return this_team.shared_memory.data(); }

std::array<struct sigaction, NSIG> earlier_actions;

// Any other fault recurs, and then meets the action that was there before.
void leave_kernel(int signal) {
  if (way_out != nullptr) siglongjmp(*way_out, signal);
  sigaction(signal, &earlier_actions.at(static_cast<std::size_t>(signal)), nullptr);
}

void catch_crashes() {
#if !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)  // Theirs say more.
  struct sigaction action{};
  action.sa_handler = leave_kernel;
  action.sa_flags = SA_NODEFER | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL}) {
    sigaction(signal, &action, &earlier_actions.at(static_cast<std::size_t>(signal)));
  }
#else
  static_cast<void>(leave_kernel);
#endif
}

}  // namespace

int run_as_kernel(const std::function<void()>& run) {
  static std::once_flag catching;
  std::call_once(catching, catch_crashes);
  sigjmp_buf here;
  const int signal = sigsetjmp(here, 0);
  if (signal == 0) {
    way_out = &here;
    run();
  }
  way_out = nullptr;
  return signal;
}

int run_kernel(Code code, std::span<void* const> arguments, std::size_t shared_bytes,
               const DeviceEnvironment& environment) {
  std::vector<std::byte> shared_memory(shared_bytes);
  return run_as_kernel([&] { call_as({&environment, shared_memory}, code, arguments); });
}

Code device_library_function(std::string_view name, void* twin) {
  if (name == "__kmpc_fork_call") return Fork<false>::bind("__kmpc_fork_call", twin);
  if (name == "__kmpc_fork_teams") return Fork<true>::bind("__kmpc_fork_teams", twin);
  if (name == "omp_get_device_num") return reinterpret_cast<Code>(device_number);
  if (name == "omp_get_num_devices") return reinterpret_cast<Code>(device_count);
  if (name == "llvm_omp_target_dynamic_shared_alloc") {
    return reinterpret_cast<Code>(dynamic_shared_memory);
  }
  return nullptr;
}

}  // namespace simulated
