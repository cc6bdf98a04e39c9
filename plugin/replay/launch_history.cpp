#include "replay/launch_history.h"

#include <algorithm>

#include "replay/sibling_order.h"

namespace sluice {
namespace {

constexpr std::size_t kLongestPeriod = backend::Graph::kMostNodes;
static_assert(kLongestPeriod <= SiblingOrder::kWindow &&
              2 * kLongestPeriod <= LaunchHistory::kLength);

// A longer graph keeps work buffered for longer, and saves less than a tenth more.
constexpr std::size_t kLeastChainNodes = 16;

}  // namespace

void LaunchHistory::add(const Signature& launch) {
  const std::size_t index = count_++ % kLength;
  if (index == ring_.size()) ring_.emplace_back();
  ring_[index] = launch;
}

Period LaunchHistory::repeating_period(std::size_t window) const {
  for (std::size_t length = 1; length <= kLongestPeriod; ++length) {
    const std::size_t needed = std::max(window, 2 * length);
    if (needed > std::min(count_, kLength)) break;
    std::size_t age = 0;
    while (age + length < needed && back(age) == back(age + length)) ++age;
    if (age + length < needed) continue;
    Period step;
    for (age = length; age-- > 0;) step.push_back(back(age));
    return step;
  }
  return {};
}

std::optional<std::size_t> launches_until_cut(const Period& step) {
  for (std::size_t cut = 0; cut < step.size(); ++cut) {
    if (!step[cut].begins_construct) continue;
    std::size_t after = 0;
    while (after < SiblingOrder::kWindow &&
           step[(cut + after) % step.size()].key.unordered >> after == 0) {
      ++after;
    }
    if (after == SiblingOrder::kWindow) return cut;
  }
  return std::nullopt;
}

backend::Graph::Nodes nodes_for(const Period& step) {
  const bool is_chain =
      std::ranges::all_of(step, [](const Signature& launch) { return launch.key.unordered == 0; });
  backend::Graph::Nodes nodes;
  do {
    for (const Signature& launch : step) {
      std::uint64_t ancestors = 0;
      for (std::size_t earlier = 0; earlier < nodes.size(); ++earlier) {
        const std::size_t bit = nodes.size() - 1 - earlier;
        ancestors |= (~launch.key.unordered >> bit & 1U) << earlier;
      }
      nodes.push_back({launch.function, launch.geometry, launch.argument_bytes, ancestors});
    }
  } while (is_chain && nodes.size() < kLeastChainNodes);
  return nodes;
}

}  // namespace sluice
