#pragma once

#include <cstddef>
#include <span>

namespace sluice {

using AnyFunction = void (*)();

/// Calls a function whose parameters are all pointers or integers, as are those of CPU kernels, of
/// outlined parallel regions and of Fortran's LAPACK.
void call_with_words(AnyFunction function, std::span<void* const> words);

}  // namespace sluice
