#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "backend/hsa/pools.h"

namespace sluice::backend::hsa {

/// When a packet that has finished began and ended, in ticks of HSA's clock.
hsa_amd_profiling_dispatch_time_t ticks_of(const Signal& packet, hsa_agent_t agent);

/// How long after `earlier` the tick `later` is. It may be before.
std::chrono::duration<double> time_between(std::uint64_t earlier, std::uint64_t later);

/// Reports the times of tagged launches, which the GPU notes in their signals. Thread safe.
class DispatchTimes : Immovable {
 public:
  explicit DispatchTimes(hsa_agent_t agent) : agent_(agent) {}

  void add(Tag tag, Signal signal);
  /// Reports all that have finished.
  void flush();

 private:
  struct Dispatch {
    Tag tag;
    Signal signal;
  };

  /// False if it has not finished.
  [[nodiscard]] bool try_report(const Dispatch& dispatch) const;

  const hsa_agent_t agent_;
  std::mutex mutex_;
  std::deque<Dispatch> unreported_;  // Guarded by mutex_.
};

}  // namespace sluice::backend::hsa
