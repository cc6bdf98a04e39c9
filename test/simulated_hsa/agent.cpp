// The runtime's start, its two agents, and its threads.
#include "agent.h"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <utility>

#include "memory.h"

using namespace simulated;

namespace {

bool is_started = false;
bool is_forked_child = false;
hsa_amd_system_event_callback_t event_handler = nullptr;
void* event_data = nullptr;

struct Workers {
  std::deque<std::function<void()>> jobs;
  std::size_t idle = 0;
  std::condition_variable has_job;
};

// The threads never end, since libomp knows those that have run a kernel.
void* work(void* /*unused*/) {
  sigset_t others;
  sigfillset(&others);
  for (const int crash : {SIGSEGV, SIGBUS, SIGILL}) sigdelset(&others, crash);
  pthread_sigmask(SIG_SETMASK, &others, nullptr);
  auto& workers = lasting<Workers>();
  const Locked locked;
  for (;; ++workers.idle) {
    while (workers.jobs.empty()) sleep_on(workers.has_job);
    const std::function<void()> job = std::move(workers.jobs.front());
    workers.jobs.pop_front();
    job();
  }
}

void answer_text(void* to, const std::string& text) {
  std::memcpy(to, text.c_str(), text.size() + 1);
}

std::string processor() { return target().substr(0, target().find(':')); }
std::string isa_name() { return "amdgcn-amd-amdhsa--" + target(); }

// By number, since later releases have attributes that these headers lack.
void describe_gpu(int attribute, void* value) {
  constexpr int kMemoryAvailable = 0xA015;
  constexpr int kTimestampFrequency = 0xA016;
  switch (attribute) {
    case HSA_AGENT_INFO_NAME:
      return answer_text(value, processor());
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return answer_text(value, "Simulated AMD GPU");
    case HSA_AMD_AGENT_INFO_UUID:
      return answer_text(value, "GPU-0123456789abcdef");
    case HSA_AGENT_INFO_WAVEFRONT_SIZE:
      return answer<std::uint32_t>(value, processor().starts_with("gfx9") ? 64 : 32);
    case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
      return answer(value, std::array<std::uint16_t, 3>{kMostTeamThreads, kMostTeamThreads,
                                                        kMostTeamThreads});
    case HSA_AGENT_INFO_WORKGROUP_MAX_SIZE:
      return answer(value, kMostTeamThreads);
    case HSA_AGENT_INFO_GRID_MAX_DIM:
      return answer(value, hsa_dim3_t{UINT32_MAX, UINT32_MAX, UINT32_MAX});
    case HSA_AGENT_INFO_QUEUES_MAX:
      return answer<std::uint32_t>(value, 128);
    case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
      return answer<std::uint32_t>(value, 64);
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
      return answer<std::uint32_t>(value, 131072);
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
      return answer<std::uint32_t>(value, 104);
    case HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU:
      return answer<std::uint32_t>(value, 32);
    case HSA_AMD_AGENT_INFO_CHIP_ID:
      return answer<std::uint32_t>(value, 0x740f);
    case kMemoryAvailable:
      return answer<std::uint64_t>(value, free_device_bytes());
    case kTimestampFrequency:
      return answer<std::uint64_t>(value, 100'000'000);
    default:
      throw Refusal{HSA_STATUS_ERROR_INVALID_ARGUMENT};
  }
}

}  // namespace

std::uint64_t simulated::ticks() {
  using Ticks = std::chrono::duration<std::uint64_t, std::ratio<1, kTicksPerSecond>>;
  const auto now = std::chrono::steady_clock::now() + std::chrono::hours(1);
  return std::chrono::duration_cast<Ticks>(now.time_since_epoch()).count();
}

std::string simulated::target() {
  const char* const chosen = std::getenv("SIMULATED_HSA_TARGET");
  return chosen != nullptr ? chosen : "gfx90a:sramecc+:xnack-";
}

void simulated::insist(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "software agent: %s\n", rule);
  _exit(70);
}

void simulated::require_started() {
  refuse_unless(is_started && !is_forked_child, HSA_STATUS_ERROR_NOT_INITIALIZED);
}

void simulated::run_on_own_thread(std::function<void()> job) {
  auto& workers = lasting<Workers>();
  workers.jobs.push_back(std::move(job));
  if (workers.idle > 0) {
    --workers.idle;
    workers.has_job.notify_one();
  } else {
    // As in the real runtime, the thread starts in this library, which Sluice goes by.
    pthread_t thread{};
    insist(pthread_create(&thread, nullptr, work, nullptr) == 0, "it cannot start a thread");
    pthread_detach(thread);
  }
}

void simulated::report_memory_fault() {
  hsa_amd_event_t event{};
  event.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  event.memory_fault.agent = {kGpu};
  const auto [handler, data] = std::pair(event_handler, event_data);
  const Unlocked unlocked;
  if (handler == nullptr || handler(&event, data) != HSA_STATUS_SUCCESS) std::abort();
}

hsa_status_t hsa_init() {
  const Locked locked;
  if (!std::exchange(is_started, true)) start_simulation([] { is_forked_child = true; });
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down() {
  return call([] {});
}

hsa_status_t hsa_status_string(hsa_status_t status, const char** text) {
  *text = status == HSA_STATUS_ERROR_EXCEPTION          ? "a kernel has raised an exception"
          : status == HSA_STATUS_ERROR_OUT_OF_RESOURCES ? "the software agent is out of resources"
                                                        : "the software agent says so";
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* value) {
  return call([&] {
    if (attribute == HSA_SYSTEM_INFO_TIMESTAMP) return answer(value, ticks());
    refuse_unless(attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY);
    answer(value, kTicksPerSecond);
  });
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t handler,
                                                   void* data) {
  return call([&] {
    event_handler = handler;
    event_data = data;
  });
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  return call([&] {
    for (const std::uint64_t agent : {kCpu, kGpu}) visit_unlocked(visit, hsa_agent_t{agent}, data);
  });
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  return call([&] {
    refuse_unless(agent.handle == kCpu || agent.handle == kGpu, HSA_STATUS_ERROR_INVALID_AGENT);
    if (attribute == HSA_AGENT_INFO_DEVICE)
      return answer(value, agent.handle == kGpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
    if (attribute == HSA_AGENT_INFO_FEATURE)
      return answer(value, agent.handle == kGpu ? HSA_AGENT_FEATURE_KERNEL_DISPATCH
                                                : HSA_AGENT_FEATURE_AGENT_DISPATCH);
    refuse_unless(agent.handle == kGpu);
    describe_gpu(attribute, value);
  });
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t agent, hsa_status_t (*visit)(hsa_isa_t, void*),
                                    void* data) {
  return call([&] {
    if (agent.handle == kGpu) visit_unlocked(visit, hsa_isa_t{kGpu}, data);
  });
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t attribute, void* value) {
  return call([&] {
    refuse_unless(isa.handle == kGpu, HSA_STATUS_ERROR_INVALID_ISA);
    if (attribute == HSA_ISA_INFO_NAME) return answer_text(value, isa_name());
    refuse_unless(attribute == HSA_ISA_INFO_NAME_LENGTH);
    answer(value, static_cast<std::uint32_t>(isa_name().size() + 1));
  });
}
