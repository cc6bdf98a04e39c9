#include "cli/report/occupancy.h"

#include <algorithm>

namespace sluice::report {

Occupancy::Occupancy(const Trace& trace) : devices_(trace.devices.size()) {
  for (Index at = 0; at < trace.slices.size(); ++at) {
    const Slice& slice = trace.slices[at];
    if (!slice.is_device_work() || slice.duration() == 0) continue;
    DeviceLoad& device = devices_[trace.device_of(slice)];
    work_ += slice.duration();
    if (stretches_.empty() || stretches_.back().end < slice.begin)
      stretches_.push_back({slice.begin, slice.end, any_device_.total()});
    stretches_.back().end = std::max(stretches_.back().end, slice.end);
    any_device_.add(slice.begin, slice.end);
    device.busy.add(slice.begin, slice.end);
    device.changes.push_back({slice.begin, at, true});
    device.changes.push_back({slice.end, at, false});
  }
  for (DeviceLoad& device : devices_) {
    std::sort(device.changes.begin(), device.changes.end(),
              [](const Change& a, const Change& b) { return a.time < b.time; });
  }
}

Microseconds Occupancy::busy_until(Microseconds time) const {
  const auto next = std::ranges::upper_bound(stretches_, time, {}, &Stretch::begin);
  if (next == stretches_.begin()) return 0;
  const auto& [begin, end, busy_before] = *std::prev(next);
  return busy_before + std::min(time, end) - begin;
}

Microseconds Occupancy::idle_between(Microseconds begin, Microseconds end) const {
  return std::max(0.0, end - begin - (busy_until(end) - busy_until(begin)));
}

std::vector<Microseconds> Occupancy::time_alone(std::span<const Index> group_of_slice,
                                                std::size_t groups) const {
  // One more group holds all other slices.
  std::vector<Microseconds> longest(groups + 1);
  std::vector<Microseconds> on_this_device(groups + 1);
  std::vector<Index> running(groups + 1);
  const auto group_of = [&](const Change& change) {
    return std::min<std::size_t>(group_of_slice[change.slice], groups);
  };
  for (const DeviceLoad& device : devices_) {
    std::size_t running_groups = 0;
    std::size_t their_xor = 0;  // Names the group while there is only one.
    Microseconds since = 0;
    for (const Change& change : device.changes) {
      if (running_groups == 1) on_this_device[their_xor] += change.time - since;
      since = change.time;
      const std::size_t group = group_of(change);
      if (change.begins ? running[group]++ == 0 : --running[group] == 0) {
        running_groups = change.begins ? running_groups + 1 : running_groups - 1;
        their_xor ^= group;
      }
    }
    for (const Change& change : device.changes) {
      const std::size_t group = group_of(change);
      longest[group] = std::max(longest[group], on_this_device[group]);
      on_this_device[group] = 0;
    }
  }
  longest.pop_back();
  return longest;
}

}  // namespace sluice::report
