#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "support/processor.h"

namespace sluice {

/// Paces a polling loop: short waits spin, and long ones sleep for a small share of their length.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  /// How long to sleep before the next poll; zero while spinning.
  [[nodiscard]] Clock::duration nap() const {
    const Clock::duration waited = Clock::now() - start_;
    if (waited < kSpin) return {};
    return std::min<Clock::duration>(waited / kShare, kLongestNap);
  }

  void pause() const {
    if (!has_lasted(kSelfishSpin)) {
      processor::pause();
    } else if (const Clock::duration length = nap(); length.count() > 0) {
      std::this_thread::sleep_for(length);
    } else {
      std::this_thread::yield();  // The awaited thread may be waiting for this very CPU.
    }
  }

  [[nodiscard]] bool has_lasted(Clock::duration length) const {
    return Clock::now() - start_ > length;
  }

 private:
  static constexpr std::chrono::microseconds kSelfishSpin{20};
  // A sleep overshoots by 50 us or more, which is 5% of this.
  static constexpr std::chrono::milliseconds kSpin{1};
  static constexpr std::chrono::milliseconds kLongestNap{1};
  static constexpr int kShare = 128;

  Clock::time_point start_ = Clock::now();
};

}  // namespace sluice
