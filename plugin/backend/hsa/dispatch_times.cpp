#include "backend/hsa/dispatch_times.h"

#include "backend/kernel_times.h"

namespace sluice::backend::hsa {
namespace {

std::uint64_t clock_attribute(hsa_system_info_t which) {
  std::uint64_t value = 0;
  check(api().hsa_system_get_info(which, &value), "reading HSA's clock");
  return value;
}

}  // namespace

hsa_amd_profiling_dispatch_time_t ticks_of(const Signal& packet, hsa_agent_t agent) {
  hsa_amd_profiling_dispatch_time_t ticks{};
  check(api().hsa_amd_profiling_get_dispatch_time(agent, *packet, &ticks),
        "reading the time of a packet");
  return ticks;
}

std::chrono::duration<double> time_between(std::uint64_t earlier, std::uint64_t later) {
  return std::chrono::duration<double>(
      static_cast<double>(static_cast<std::int64_t>(later - earlier)) /
      static_cast<double>(clock_attribute(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY)));
}

void DispatchTimes::add(Tag tag, Signal signal) {
  const std::lock_guard lock(mutex_);
  // Signals are scarce, so they go back to their pool without waiting for the next flush.
  while (!unreported_.empty() && try_report(unreported_.front())) unreported_.pop_front();
  unreported_.push_back({tag, std::move(signal)});
}

void DispatchTimes::flush() {
  const std::lock_guard lock(mutex_);
  std::erase_if(unreported_, [this](const Dispatch& each) { return try_report(each); });
}

bool DispatchTimes::try_report(const Dispatch& dispatch) const {
  using kernel_times::Clock;
  if (!is_done(dispatch.signal)) return false;
  // The two clocks are compared only once, so that all kernels shift alike.
  static const std::pair kOrigin(clock_attribute(HSA_SYSTEM_INFO_TIMESTAMP), Clock::now());
  const auto time_of = [](std::uint64_t tick) {
    return kOrigin.second + std::chrono::round<Clock::duration>(time_between(kOrigin.first, tick));
  };
  const auto [start, end] = ticks_of(dispatch.signal, agent_);
  kernel_times::report({dispatch.tag, time_of(start), time_of(end)});
  return true;
}

}  // namespace sluice::backend::hsa
