#pragma once

#include <cstddef>
#include <span>

namespace sluice {

using AnyFunction = void (*)();

inline constexpr std::size_t kMostWordArguments = 1024;

/// Calls a void function whose parameters are all pointers or 64-bit integers, as are those of
/// CPU kernels and of outlined parallel regions.
void call_with_words(AnyFunction function, std::span<void* const> words);

}  // namespace sluice
