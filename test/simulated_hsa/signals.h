#pragma once

#include <list>
#include <vector>

#include "agent.h"

namespace simulated {

struct Signal {
  /// Wakes those that wait, and starts what was to follow.
  void set(hsa_signal_value_t changed);
  /// Runs `job`, with the lock, at once or from the `set` that makes the value `wanted`.
  void when_equal(hsa_signal_value_t wanted, std::function<void()> job);
  void wait_for_zero();

  hsa_signal_value_t value = 0;
  /// Packets, copies and handlers that have yet to read it, or to subtract from it.
  int readers = 0;
  int writers = 0;
  std::condition_variable has_changed;
  std::list<std::pair<hsa_signal_value_t, std::function<void()>>> followers;
  std::function<void(hsa_signal_value_t)> ring;  // If it is a doorbell.
  hsa_amd_profiling_dispatch_time_t times{};     // Zeros unless a profiled packet has completed it.
};

/// The signals that one packet or copy names, from its submission on.
class NamedSignals {
 public:
  /// A handle of zero stands for no signal.
  NamedSignals(const hsa_signal_t* dependences, std::size_t count, hsa_signal_t completion);

  [[nodiscard]] const std::vector<std::shared_ptr<Signal>>& dependences() const {
    return dependences_;
  }
  /// To be called once each dependence has been seen to be zero.
  void start();
  void complete(hsa_amd_profiling_dispatch_time_t times = {});
  /// Makes the completion signal negative, so nothing that waits for its zero ever starts.
  void fail();

 private:
  std::vector<std::shared_ptr<Signal>> dependences_;
  std::shared_ptr<Signal> completion_;
};

}  // namespace simulated
