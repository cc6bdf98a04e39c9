#include "support/info.h"

#include <atomic>

#include "support/options.h"

namespace sluice::info {
namespace {

struct Topics {
  std::atomic<std::uint32_t> bits{options().info};  // Relaxed: it publishes nothing.
};

std::atomic<std::uint32_t>& topics() { return immortal<Topics>().bits; }

}  // namespace

bool wanted(Topic topic) {
  return (topics().load(std::memory_order_relaxed) & static_cast<std::uint32_t>(topic)) != 0;
}

void set_topics(std::uint32_t bits) { topics().store(bits, std::memory_order_relaxed); }

}  // namespace sluice::info
