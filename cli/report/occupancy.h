#pragma once

#include <span>
#include <vector>

#include "cli/report/trace.h"

namespace sluice::report {

/// The length of the union of intervals, which are added in the order of their beginnings.
class CoveredTime {
 public:
  void add(Microseconds begin, Microseconds end) {
    if (end <= reached_) return;
    total_ += end - (begin > reached_ ? begin : reached_);
    reached_ = end;
  }
  [[nodiscard]] Microseconds total() const { return total_; }

 private:
  Microseconds total_ = 0;
  Microseconds reached_ = -1e300;
};

/// When the devices were busy, and with what.
class Occupancy {
 public:
  explicit Occupancy(const Trace& trace);

  /// The sum over all device work, as if none had overlapped.
  [[nodiscard]] Microseconds work() const { return work_; }
  [[nodiscard]] Microseconds busy() const { return any_device_.total(); }
  [[nodiscard]] Microseconds busy(Index device) const { return devices_[device].busy.total(); }

  /// For how much of that time no device was busy.
  [[nodiscard]] Microseconds idle_between(Microseconds begin, Microseconds end) const;

  /// For each group of slices, the time for which a device ran some of them and nothing else.
  /// A slice that is in no group has `kNone`. A group on several devices gets the longest time.
  [[nodiscard]] std::vector<Microseconds> time_alone(std::span<const Index> group_of_slice,
                                                     std::size_t groups) const;

 private:
  struct Change {
    Microseconds time;
    Index slice;
    bool begins;
  };

  struct DeviceLoad {
    CoveredTime busy;
    std::vector<Change> changes;  // In order of time.
  };

  /// A time in which some device is busy throughout.
  struct Stretch {
    Microseconds begin;
    Microseconds end;
    Microseconds busy_before;
  };

  [[nodiscard]] Microseconds busy_until(Microseconds time) const;

  Microseconds work_ = 0;
  std::vector<Stretch> stretches_;  // In order of time.
  CoveredTime any_device_;
  std::vector<DeviceLoad> devices_;
};

}  // namespace sluice::report
