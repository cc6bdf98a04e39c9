#pragma once

#include <cstddef>
#include <span>

namespace sluice {

using AnyFunction = void (*)();

inline constexpr std::size_t kMostWordArguments = 1024;

/// Calls a function whose parameters are all pointers or integers, as are those of CPU kernels, of
/// outlined parallel regions and of linear-algebra libraries. It ignores words beyond its last
/// parameter. The result means something only if it returns an int.
int call_with_words(AnyFunction function, std::span<void* const> words);

}  // namespace sluice
