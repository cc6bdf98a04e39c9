#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice::backend {

/// The size of a store kernel's one parameter, in words of 8 bytes. Each store in it is an address,
/// a count of bytes, and the words that contain those. A null address ends the list early.
inline constexpr std::size_t kStoreWords = 128;

/// Set in a count of bytes if one word follows, which has the address of the data.
inline constexpr std::uint64_t kStoreIsIndirect = std::uint64_t{1} << 32U;

}  // namespace sluice::backend
