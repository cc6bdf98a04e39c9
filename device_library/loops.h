#pragma once

#include "partition.h"
#include "state.h"

namespace sluice {

/// The size of the chunks that are not offered. Each thread writes the same value, and reads it
/// later.
SLUICE_SHARED(uint64_t) combined_chunk;

inline bool is_combined(ThreadState self) {
  return self.loop == ThreadState::Loop::offered || self.loop == ThreadState::Loop::combined;
}

inline bool is_offer(ThreadState self) { return self.loop == ThreadState::Loop::offered; }

inline uint64_t grid_threads() { return uint64_t{gpu::threads()} * gpu::blocks(); }

/// What a worksharing loop has to run of the range that it was given: all of it, or only the first
/// chunk if that range is an offer.
template <class Counter>
Range<Counter> required_part(Range<Counter> given, ThreadState self) {
  return is_offer(self) ? given.piece(0, gpu::threads()) : given;
}

/// The compilers pass any value that the program has computed.
template <class Number>
Unsigned<Number> valid_chunk(Number size) {
  return size > 0 ? static_cast<Unsigned<Number>>(size) : 1;
}

}  // namespace sluice
