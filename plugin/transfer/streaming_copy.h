#pragma once

#include <cstddef>

namespace sluice {

/// Like memcpy, but past the caches, which spares reading the memory that is overwritten. memcpy
/// does that only for blocks far larger than one thread's share of a copy.
void streaming_copy(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace sluice
