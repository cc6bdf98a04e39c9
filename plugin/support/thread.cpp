#include "support/thread.h"

#include <sched.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <system_error>

#include "support/error.h"

namespace sluice {
namespace {

constexpr std::size_t kLeastStackBytes = std::size_t{8} << 20;

std::optional<cpu_set_t> current_affinity() noexcept {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return std::nullopt;
  return cpus;
}

const std::optional<cpu_set_t> kAffinityAtLoad = current_affinity();

thread_local bool is_runtime_thread = false;

void* run_body(void* argument) {
  const std::unique_ptr<std::function<void()>> body(static_cast<std::function<void()>*>(argument));
  is_runtime_thread = true;
  if (kAffinityAtLoad) sched_setaffinity(0, sizeof(cpu_set_t), &*kAffinityAtLoad);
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

std::size_t cpus_at_start() {
  return kAffinityAtLoad ? static_cast<std::size_t>(CPU_COUNT(&*kAffinityAtLoad)) : 1;
}

bool on_runtime_thread() { return is_runtime_thread; }

}  // namespace sluice
