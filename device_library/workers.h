#pragma once

#include "state.h"

/// In a generic kernel, the main thread runs the sequential code, and the *workers* run its
/// parallel regions.
namespace sluice {

/// The most variables that a parallel region can use from outside.
inline constexpr int64_t kMostArguments = 64;

/// A parallel region in the form that workers call. It fetches its arguments from the library.
using Wrapper = void (*)(uint16_t, uint32_t);

/// Has the first `size` workers run the region, in that state, and waits for them.
void run_on_workers(Wrapper wrapper, void* const* arguments, int64_t count, uint32_t size,
                    ThreadState inside);

}  // namespace sluice
