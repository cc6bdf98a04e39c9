#include "backend/host/shuffle.h"

#include <atomic>

#include "support/options.h"

namespace sluice::backend::host {

Shuffle::Shuffle() {
  static std::atomic<std::size_t> queues{0};  // Relaxed: it only tells the queues apart.
  if (const std::optional<std::size_t> seed = options().shuffle_seed) {
    std::seed_seq sequence{*seed, queues.fetch_add(1, std::memory_order_relaxed)};
    random_.emplace(sequence);
  }
}

// Mostly none, so that programs stay quick; now and then enough for a whole chain to pass.
std::chrono::microseconds Shuffle::next_delay() {
  if (!random_) return {};
  const auto percentile = (*random_)() % 100;
  if (percentile < 80) return {};
  return std::chrono::microseconds((*random_)() % (percentile < 96 ? 200 : 3000));
}

bool Shuffle::asks_for_queue() {
  static thread_local Shuffle shuffle;
  return shuffle.random_ && (*shuffle.random_)() % 2 == 0;
}

}  // namespace sluice::backend::host
