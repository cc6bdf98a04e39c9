#pragma once

#include <cstdint>

#include "device/section.h"

namespace sluice::abi {

struct StridedSection {
  Section section;     // With the same strides on both sides.
  std::size_t offset;  // Of its first element from the array's.
};

/// Reads what clang passes in place of the begin and the size of a non-contiguous item.
StridedSection read_strided_section(const void* begin, std::int64_t size);

}  // namespace sluice::abi
