#include "support/stats.h"

#include <array>
#include <atomic>

#include "support/options.h"
#include "support/rank.h"
#include "support/text.h"

namespace sluice::stats {
namespace {

#define SLUICE_TEXT(name, text) text,
constexpr std::array kNames{SLUICE_COUNTERS(SLUICE_TEXT)};
#undef SLUICE_TEXT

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
