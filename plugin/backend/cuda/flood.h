#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

#include "backend/cuda/backlog.h"

namespace sluice::backend::cuda {

/// Notices that a thread does little but launch kernels, so that the driver is what limits it,
/// and keeps the launches that it has left to the submitters, oldest first.
///
/// Streams share hardware channels, where a call that overtakes an older one and then waits delays
/// that one too. So a thread that needs one of its calls made goes through them all in order. The
/// backlogs outlive this: a stream that has had a launch is never destroyed.
class Flood {
 public:
  static constexpr std::size_t kMostDeferred = 256;

  static Flood& of_this_thread() {
    static thread_local Flood flood;
    return flood;
  }

  /// Whether the launch that starts now is part of one.
  bool begin_launch() {
    if (Clock::now() - last_launch_end_ > kLongestGap) launches_ = 0;
    if (++launches_ % kLeastLaunches == 0) count_company();
    if (in_crowd_) flush({});
    return ongoing();
  }
  /// It lasts until its launches are made, so that no call overtakes them.
  [[nodiscard]] bool ongoing() {
    if (launches_ >= kLeastLaunches && !in_crowd_) return true;
    while (begin_ != end_ && deferred_[begin_ % kMostDeferred].made()) ++begin_;
    return begin_ != end_;
  }
  /// If there are too many, blocks until the oldest is made.
  void note_deferred(Backlog::Ticket launch) {
    if (end_ - begin_ == kMostDeferred) deferred_[begin_++ % kMostDeferred].flush();
    deferred_[end_++ % kMostDeferred] = launch;
  }
  void end_launch() { last_launch_end_ = Clock::now(); }

  /// Blocks until the thread's launches are made, and then `call`. Not for a deferred call.
  void flush(Backlog::Ticket call) {
    while (begin_ != end_) deferred_[begin_++ % kMostDeferred].flush();
    call.flush();
  }

  /// Flushes, and ends the flood. For a thread that needs its calls made: handing them over would
  /// only delay them.
  void interrupt(Backlog::Ticket call) {
    launches_ = 0;
    flush(call);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds kLongestGap{50};
  static constexpr unsigned kLeastLaunches = 16;
  // This many flooding threads keep the driver busy, and submitters would only be in their way.
  static constexpr unsigned kCrowd = 4;

  /// Each flooding thread counts its rounds in one shared counter, and so sees how many the others
  /// make.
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
  std::array<Backlog::Ticket, kMostDeferred> deferred_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace sluice::backend::cuda
