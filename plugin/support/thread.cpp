#include "support/thread.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>

#include "support/address.h"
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

// With an unlimited stack, glibc gives new threads only 2 MiB.
std::size_t runtime_stack_bytes() {
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return std::max(bytes, kLeastStackBytes);
}

/// The frame addresses at which this thread has nearly as much stack left as a new one.
std::pair<Address, Address> roomy_part_of_stack() {
  constexpr std::size_t kSlackBytes = std::size_t{256} << 10;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return {address_of(lowest) + runtime_stack_bytes() - kSlackBytes, address_of(lowest) + bytes};
}

}  // namespace

bool on_main_thread_with_stack_to_spare() {
  static thread_local const auto roomy =
      gettid() == getpid() ? roomy_part_of_stack() : std::pair<Address, Address>{};
  const Address here = address_of(__builtin_frame_address(0));
  return roomy.first <= here && here < roomy.second;
}

pthread_t start_thread(const char* name, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, runtime_stack_bytes());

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
