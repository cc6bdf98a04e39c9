// The sizes of the large cases, and their check.
#pragma once

#include "bench.h"

namespace bench {

constexpr long kSide = 8192;              // Of the 2-D stencil's grid.
constexpr long kLength = kSide * kSide;   // Doubles in each array: 512 MiB.
constexpr long kMediumLength = 1L << 19;  // 4 MiB.
constexpr int kRepeats = 20;              // Of each kernel, in one measurement.

inline bool all_equal(const std::vector<double>& array, long length, double value) {
  return std::count(array.begin(), array.begin() + length, value) == length;
}

}  // namespace bench
