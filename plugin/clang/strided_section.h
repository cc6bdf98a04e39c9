#pragma once

#include <cstdint>
#include <optional>

#include "support/address.h"
#include "transfer/section.h"

namespace sluice {

/// What clang passes for a non-contiguous item.
struct StridedItem {
  const void* descriptor;                    // Clang passes it as the item's begin.
  std::optional<bool> has_offsets_in_bytes;  // Empty if the compiler is not known well enough.
  std::int64_t size;
  bool is_size_constant;  // Known to be.
  const char* name;       // Null without -g.
  Address limit;          // Something else starts here, so the descriptor has ended.
};

struct StridedSection {
  Section section;     // With the same strides on both sides.
  std::size_t offset;  // Of its first element from the array's.
};

StridedSection read_strided_section(const StridedItem& item);

/// Whether the bytes there, which may be anything, describe a section for an item of that size.
bool is_descriptor(const void* bytes, std::int64_t size);

/// For an item that clang marks as non-contiguous, while it gives the descriptor to the next.
[[noreturn]] void refuse_missing_descriptor();

}  // namespace sluice
