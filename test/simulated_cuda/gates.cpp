#include "gates.h"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace simulated {
namespace {

std::size_t channel_count = 8;

}  // namespace

void Gates::read_channel_count() {
  const char* const text = std::getenv("CUDA_DEVICE_MAX_CONNECTIONS");
  const long asked = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  if (asked > 0) channel_count = static_cast<std::size_t>(std::min(asked, 32L));
}

void Gates::add(std::uint64_t number, const Stream& stream, const std::uint32_t* word,
                std::uint32_t value) {
  closed_.push_back({number, &stream, word, value, std::nullopt});
}

void Gates::note_copy(std::uint64_t number, const Stream& stream) {
  for (Gate& gate : closed_) {
    if (gate.stream == &stream && !gate.first_copy_behind) gate.first_copy_behind = number;
  }
}

bool Gates::hold_up(std::uint64_t number, bool is_copy) {
  closed_.remove_if([](const Gate& gate) {
    const std::uint32_t now = __atomic_load_n(gate.word, __ATOMIC_ACQUIRE);
    return static_cast<std::int32_t>(now - gate.value) >= 0;
  });
  std::set<const Stream*> blocked;
  for (const Gate& gate : closed_) {
    if (gate.number == number) return true;
    if (is_copy && gate.first_copy_behind.value_or(number) < number) return true;
    if (gate.number < number) blocked.insert(gate.stream);
  }
  return blocked.size() >= channel_count;
}

}  // namespace simulated
