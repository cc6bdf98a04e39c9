#include "support/stats.h"

#include <array>
#include <atomic>
#include <string_view>

#include "support/options.h"
#include "support/rank.h"
#include "support/text.h"

namespace sluice::stats {
namespace {

constexpr auto kNames = std::to_array<std::string_view>({
    "regions",
    "data constructs",
    "interop constructs",
    "deferred tasks",
    "held tasks",
    "tasks behind host tasks",
    "tasks left to libomp",
    "launches left to submit threads",
    "regions replayed",
    "replays",
    "graphs made",
    "calls on queues",
    "calls merged",
    "batches of merged calls",
    "streams made",
    "queues made",
    "interop queues made",
    "library handles made",
    "pool growths",
    "peak in flight",
    "device waits",
    "host waits",
    "waits for room",
    "waits for memory",
    "transfers to device",
    "transfers from device",
    "bytes to device",
    "bytes from device",
    "bytes by peer access",
    "bytes staged",
});
static_assert(kNames.size() == static_cast<std::size_t>(Counter::bytes_staged) + 1);

// Relaxed throughout: nothing is ordered by a counter.
std::array<std::atomic<std::uint64_t>, kNames.size()> counters;
std::atomic<std::uint64_t> in_flight;

std::atomic<std::uint64_t>& slot(Counter counter) {
  return counters[static_cast<std::size_t>(counter)];
}

}  // namespace

void add(Counter counter, std::uint64_t amount) {
  if (options().stats) slot(counter).fetch_add(amount, std::memory_order_relaxed);
}

InFlight::InFlight() {
  const std::uint64_t now = in_flight.fetch_add(1, std::memory_order_relaxed) + 1;
  auto& peak = slot(Counter::peak_in_flight);
  std::uint64_t seen = peak.load(std::memory_order_relaxed);
  while (seen < now && !peak.compare_exchange_weak(seen, now, std::memory_order_relaxed)) {
  }
}

InFlight::~InFlight() { in_flight.fetch_sub(1, std::memory_order_relaxed); }

std::string report() {
  std::string text;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    text += concat(rank::line_prefix(), kNames[i], ": ",
                   counters[i].load(std::memory_order_relaxed), '\n');
  }
  return text;
}

}  // namespace sluice::stats
