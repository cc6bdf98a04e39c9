#pragma once

#include <memory>

#include "resources/tracked_queue.h"

namespace sluice {

/// A timed event. Once recorded, it must live until it has finished.
using TimedEvent = std::shared_ptr<const EventPool::Lease>;

/// Puts the finished timed events of one device on one scale. Not thread safe.
class EventClock {
 public:
  /// Since the first event that was read.
  double seconds(const TimedEvent& event) {
    if (!anchor_) anchor_ = event;
    const double since_anchor = (*event)->seconds_since(**anchor_);
    const double time = anchor_time_ + since_anchor;
    // A GPU gives a difference with only seven digits.
    if (since_anchor > 1) {
      anchor_ = event;
      anchor_time_ = time;
    }
    return time;
  }

 private:
  TimedEvent anchor_;
  double anchor_time_ = 0;
};

}  // namespace sluice
