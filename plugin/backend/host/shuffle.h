#pragma once

#include <chrono>
#include <optional>
#include <random>

namespace sluice::backend::host {

/// The delays of one queue under SLUICE_SHUFFLE. They let other queues overtake it wherever no wait
/// forbids that. Not thread safe.
class Shuffle {
 public:
  Shuffle();

  /// For the next operation; zero without that option.
  std::chrono::microseconds next_delay();

  /// Whether a construct should use a queue although it could do without. Under that option, half
  /// do. Thread safe.
  static bool asks_for_queue();

 private:
  std::optional<std::minstd_rand> random_;
};

}  // namespace sluice::backend::host
