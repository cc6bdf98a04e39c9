#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "backend/backend.h"

namespace sluice {

/// Evenly spaced elements of an array with any number of dimensions, on both sides of a copy.
struct Section {
  struct Axis {
    std::size_t count;
    std::size_t to_stride;  // Both strides are in bytes.
    std::size_t from_stride;
  };
  /// The offsets are from the section's first element.
  using Visit =
      std::function<void(std::size_t to_offset, std::size_t from_offset, const backend::Shape&)>;

  std::size_t element_bytes = 0;
  std::vector<Axis> axes;  // Outermost first.

  /// Covers the section with as few rectangles as merging neighbouring axes allows.
  void for_each_rectangle(const Visit& visit) const;
};

}  // namespace sluice
