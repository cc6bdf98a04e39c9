#pragma once

#include <chrono>

#include "backend/trail.h"

namespace sluice::backend::cuda {

/// Notices that a thread does little but launch kernels, so that the driver is what holds it up.
class Flood {
 public:
  static Flood& of_this_thread() {
    static thread_local Flood flood;
    return flood;
  }

  /// Whether the launch that starts now is part of one.
  bool begin_launch() {
    if (Clock::now() - last_launch_end_ > kLongestGap) launches_ = 0;
    if (launches_ < kLeastLaunches) ++launches_;
    return ongoing();
  }
  /// It lasts until its launches are made, so that no call overtakes them.
  [[nodiscard]] bool ongoing() { return launches_ == kLeastLaunches || !trail_.all_made(); }
  void note_deferred(Backlog::Ticket launch) { trail_.add(launch); }
  void end_launch() { last_launch_end_ = Clock::now(); }

  /// Blocks until the thread's launches are made, and then `call`.
  void flush(Backlog::Ticket call) { trail_.flush(call); }

  /// Likewise, for a thread that needs its calls made: handing them over would only delay them.
  void interrupt(Backlog::Ticket call) {
    launches_ = 0;
    flush(call);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds kLongestGap{50};
  static constexpr unsigned kLeastLaunches = 16;

  Clock::time_point last_launch_end_;
  unsigned launches_ = 0;
  Trail trail_;  // A lane that has had a launch lasts as long as the process.
};

}  // namespace sluice::backend::cuda
