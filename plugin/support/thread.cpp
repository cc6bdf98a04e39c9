#include "support/thread.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>

#include "support/error.h"

namespace sluice {
namespace {

constexpr std::size_t kLeastStackBytes = std::size_t{8} << 20;

// Of all threads together: if Sluice is loaded late, libomp may have bound each to one core.
std::optional<cpu_set_t> current_affinity() noexcept {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return std::nullopt;
  std::error_code ignored;
  for (std::filesystem::directory_iterator thread("/proc/self/task", ignored), end; thread != end;
       thread.increment(ignored)) {
    const auto id = static_cast<pid_t>(std::strtol(thread->path().filename().c_str(), nullptr, 10));
    if (cpu_set_t more; sched_getaffinity(id, sizeof more, &more) == 0) CPU_OR(&cpus, &cpus, &more);
  }
  return cpus;
}

const std::optional<cpu_set_t> kAffinityAtLoad = current_affinity();

thread_local bool is_runtime_thread = false;

void* run_body(void* argument) {
  const std::unique_ptr<std::function<void()>> body(static_cast<std::function<void()>*>(argument));
  is_runtime_thread = true;
  unbind_this_thread();
  or_fatal(*body);
  return nullptr;
}

}  // namespace

pthread_t start_thread(const char* name, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t stack_bytes = 0;
  pthread_attr_getstacksize(&attributes, &stack_bytes);
  // With an unlimited stack, glibc gives new threads only 2 MiB.
  pthread_attr_setstacksize(&attributes, std::max(stack_bytes, kLeastStackBytes));

  auto* owned = new std::function<void()>(std::move(body));
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, run_body, owned);
  pthread_attr_destroy(&attributes);
  if (status != 0) {
    delete owned;
    throw Error("cannot start thread ", name, ": ", std::generic_category().message(status));
  }
  pthread_setname_np(thread, name);
  return thread;
}

void unbind_this_thread() {
  cpu_set_t cpus;
  if (!kAffinityAtLoad || sched_getaffinity(0, sizeof cpus, &cpus) != 0) return;
  if (!CPU_EQUAL(&cpus, &*kAffinityAtLoad)) sched_setaffinity(0, sizeof cpus, &*kAffinityAtLoad);
}

std::size_t cpus_at_start() {
  return kAffinityAtLoad ? static_cast<std::size_t>(CPU_COUNT(&*kAffinityAtLoad)) : 1;
}

bool on_runtime_thread() { return is_runtime_thread; }

}  // namespace sluice
