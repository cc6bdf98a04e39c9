#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace sluice::trace {

/// Of a slice. Those from `kernel` on lie on a queue.
enum class Category : std::uint8_t {
  start,
  create,
  construct,
  host,
  wait,
  kernel,
  transfer,
  library,
  foreign,
  order,
};

/// As the file has them.
inline constexpr auto kCategoryNames =
    std::to_array<std::string_view>({"start", "create", "construct", "host", "wait", "kernel",
                                     "transfer", "library", "foreign", "order"});

}  // namespace sluice::trace
