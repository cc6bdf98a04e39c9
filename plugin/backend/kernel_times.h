#pragma once

#include <chrono>
#include <vector>

#include "backend/operation.h"

/// Where back ends leave the times of tagged launches, for the trace to take. Unlike events, these
/// put nothing into a queue, and reach into graphs. Thread safe.
namespace sluice::backend::kernel_times {

using Clock = std::chrono::steady_clock;

struct Times {
  Tag tag;
  Clock::time_point begin;
  Clock::time_point end;
};

/// The one tag that `new_tag` never gives, apart from 0.
inline constexpr Tag kReservedTag = ~Tag{0};

[[nodiscard]] Tag new_tag();
void report(const Times& times);
/// Those that were reported since the last call, in any order.
[[nodiscard]] std::vector<Times> take();

}  // namespace sluice::backend::kernel_times
