#pragma once

#include <chrono>
#include <cstdint>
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

 private:
  std::optional<std::minstd_rand> random_;
};

}  // namespace sluice::backend::host
