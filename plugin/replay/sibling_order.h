#pragma once

#include <cstdint>

namespace sluice {

/// Where a task with dependences stands among the latest such siblings, finished or not.
struct SiblingOrder {
  /// How far back it sees.
  static constexpr std::uint64_t kWindow = 64;

  std::uint64_t serial = 0;     // Counts from 1, and skips at a wait.
  std::uint64_t unordered = 0;  // Bit i: it need not follow the sibling that came i + 1 before it.
  std::uint64_t dependences = 0;  // A hash of its addresses and types. No order rests on it.

  void follow(const SiblingOrder& predecessor) {
    const std::uint64_t bit = serial - predecessor.serial - 1;
    if (bit < kWindow) unordered &= ~(((~predecessor.unordered << 1U) | 1U) << bit);
  }
};

}  // namespace sluice
