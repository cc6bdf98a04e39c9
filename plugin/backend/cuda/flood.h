#pragma once

#include <atomic>
#include <chrono>
#include <utility>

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
    if (++launches_ % kLeastLaunches == 0) count_company();
    if (in_crowd_) trail_.flush({});
    return ongoing();
  }
  /// It lasts until its launches are made, so that no call overtakes them.
  [[nodiscard]] bool ongoing() {
    return (launches_ >= kLeastLaunches && !in_crowd_) || !trail_.all_made();
  }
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
  // So many threads keep the driver busy by themselves, and helpers would only be in their way.
  static constexpr unsigned kCrowd = 4;

  /// Each flooding thread counts its rounds in one place, and so sees how many the others make.
  void count_company() {
    static std::atomic<unsigned> rounds{0};  // Relaxed: a hint.
    const unsigned now = rounds.fetch_add(1, std::memory_order_relaxed);
    const unsigned since_last = now - std::exchange(last_round_, now);
    if (launches_ > kLeastLaunches) in_crowd_ = since_last >= kCrowd;
  }

  Clock::time_point last_launch_end_;
  std::size_t launches_ = 0;
  unsigned last_round_ = 0;
  bool in_crowd_ = false;
  Trail trail_;  // A stream that has had a launch lasts as long as the process.
};

}  // namespace sluice::backend::cuda
