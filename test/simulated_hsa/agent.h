#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "../simulation/lock.h"

/// A libhsa-runtime64.so.1 with a GPU in software; docs/testing.md lists the rules that it
/// enforces. Every function expects the lock to be held, unless it says otherwise.
namespace simulated {

inline constexpr std::uint64_t kCpu = 0xc0;
inline constexpr std::uint64_t kGpu = 0xa0;
inline constexpr std::uint32_t kMostTeamThreads = 1024;
inline constexpr std::size_t kSharedBytes = std::size_t{64} << 10U;

/// The clock has a rate and an origin of its own, so a client has to convert its times.
inline constexpr std::uint64_t kTicksPerSecond = 100'000'000;
std::uint64_t ticks();

/// The GPU's processor and features, as in "gfx90a:sramecc+:xnack-".
std::string target();

/// Thrown to end a call with that status, as the real runtime would.
struct Refusal {
  hsa_status_t status;
};

inline void refuse_unless(bool holds, hsa_status_t status = HSA_STATUS_ERROR_INVALID_ARGUMENT) {
  if (!holds) throw Refusal{status};
}

/// Ends the process with that text. It is for what real hardware would not report, but get wrong.
void insist(bool holds, const char* rule);

void require_started();

/// The body of an entry point. Takes the lock.
template <class Body>
hsa_status_t call(const Body& body) {
  const Locked locked;
  try {
    require_started();
    body();
    return HSA_STATUS_SUCCESS;
  } catch (const Refusal& refusal) {
    return refusal.status;
  }
}

template <class T>
void answer(void* to, const T& value) {
  std::memcpy(to, static_cast<const void*>(&value), sizeof value);
}

/// Calls the program's `visit` without the lock, and ends the call unless that says to go on.
template <class... Arguments>
void visit_unlocked(hsa_status_t (*visit)(Arguments...), Arguments... arguments) {
  const Unlocked unlocked;
  const hsa_status_t status = visit(arguments...);
  refuse_unless(status == HSA_STATUS_SUCCESS, status);
}

/// Runs the job, with the lock, on a thread that does nothing else meanwhile.
void run_on_own_thread(std::function<void()> job);

/// Tells the program's handler, or else aborts.
void report_memory_fault();

/// The objects of one type that the program has handles of. No handle is used twice.
template <class T>
struct Objects {
  static std::uint64_t add(std::shared_ptr<T> object) {
    static std::uint64_t last = 0x1000;
    all().emplace(++last, std::move(object));
    return last;
  }
  static std::shared_ptr<T> get(std::uint64_t handle) {
    const auto found = all().find(handle);
    insist(found != all().end(), "a handle was never made, or is destroyed");
    return found->second;
  }
  static auto& all() { return lasting<std::map<std::uint64_t, std::shared_ptr<T>>>(); }
};

}  // namespace simulated
