#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

/// What a launch is made of.
namespace sluice::backend {

/// A kernel's parameters, laid out as it expects them.
using Arguments = std::span<const std::byte>;

using Dimensions = std::array<std::uint32_t, 3>;

/// A kernel that makes its own teams takes `threads[0]` as a limit, or as none if it is zero.
struct Geometry {
  Dimensions teams{1, 1, 1};
  Dimensions threads{1, 1, 1};
  std::uint32_t shared_bytes = 0;

  bool operator==(const Geometry&) const = default;
};

struct Function {
  void* handle = nullptr;
  const char* label = "";  // For a back end that reports faults itself.
  std::uint32_t max_threads = 0;
  std::uint32_t most_argument_bytes = UINT32_MAX;  // Up to the end of its last parameter, if known.

  bool operator==(const Function&) const = default;
};

}  // namespace sluice::backend
