#pragma once

#include <chrono>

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
  [[nodiscard]] bool ongoing() const { return launches_ == kLeastLaunches; }
  void end_launch() { last_launch_end_ = Clock::now(); }

  /// The thread needs its calls made, so handing them to another would only delay them.
  void interrupt() { launches_ = 0; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds kLongestGap{50};
  static constexpr unsigned kLeastLaunches = 16;

  Clock::time_point last_launch_end_;
  unsigned launches_ = 0;
};

}  // namespace sluice::backend::cuda
