// How short a task may be. Each graph runs with tasks of 1 us to 2 ms, and its efficiency is the
// time that it would take with no overhead, over the time that it does take.
#pragma once

#include <cmath>

#include "bench.h"

namespace bench {

constexpr int kStencilWidth = 16;
constexpr int kResidentKernels = 128;  // As many as a GPU runs at once.

/// `graph(steps, nanoseconds)` gives the seconds for that many tasks in each of its lanes. Prints
/// each efficiency, and the length from which it stays at a half or more, if there is one.
inline void sweep(const std::string& name, int lanes,
                  const std::function<double(int, long)>& graph) {
  constexpr int kLongestMicroseconds = 2048, kMostTasks = 2048, kLeastSteps = 8;
  constexpr int kUsualMicroseconds = 16384;
  double shortest = 0, previous = 0;
  for (int length = 1; length <= kLongestMicroseconds; length *= 2) {
    const int steps = std::clamp(kUsualMicroseconds / length, kLeastSteps, kMostTasks / lanes);
    const double efficiency =
        steps * length * 1e-6 / median([&] { return graph(steps, length * 1000L); });
    print(name + "_at_" + std::to_string(length), efficiency, "efficiency");
    if (efficiency < 0.5) {
      shortest = 0;
    } else if (length == 1) {
      shortest = 1;
    } else if (shortest == 0) {  // Interpolated, with both axes logarithmic.
      shortest = length / std::exp2(std::log(efficiency / 0.5) / std::log(efficiency / previous));
    }
    previous = efficiency;
  }
  if (shortest > 0) print(name + "_shortest", shortest, "us");
}

}  // namespace bench
