#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "resources/timed_event.h"

namespace sluice {

/// The length of the union of intervals, which may come in any order.
class Coverage {
 public:
  void add(double begin, double end);
  /// Says that none will begin earlier, so that only the length of those before it need be kept.
  void close_before(double time);
  [[nodiscard]] double length() const;
  [[nodiscard]] std::size_t open_intervals() const { return ends_.size(); }

 private:
  std::map<double, double> ends_;  // By beginning. They are apart from each other.
  double closed_length_ = 0;
};

/// Adds up the time in which any of some spans of a device's work was running, and forgets those
/// that ended before the oldest unfinished one. Not thread safe.
class BusyMeter {
 public:
  using Clock = std::chrono::steady_clock;

  struct Span {
    Span(TimedEvent first, TimedEvent last) : begin(std::move(first)), end(std::move(last)) {}

    const TimedEvent begin;
    const TimedEvent end;
    const Clock::time_point made = Clock::now();  // The device cannot begin it earlier.
    std::atomic<bool> is_recorded{false};         // Its release store publishes both recordings.
  };

  /// Before the span is recorded.
  void add(std::shared_ptr<const Span> span);
  /// Blocks until all have finished.
  double finish();

 private:
  void collect_finished();
  void collect(const Span& span);

  std::vector<std::shared_ptr<const Span>> pending_;
  std::size_t next_collection_ = 0;
  Coverage coverage_;
  // Times count from the first span that was collected, which began before this moment.
  std::optional<Clock::time_point> after_origin_;
  EventClock clock_;
};

}  // namespace sluice
