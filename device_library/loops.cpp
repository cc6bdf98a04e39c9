// Loops with a static schedule.
//
// For `distribute parallel for`, clang gives each team chunks of one iteration for each thread, and
// starts a parallel region for each chunk, with a reduction at its end. The library makes one
// region of those, in which each thread still gets the same iterations:
//
// 1. `distribute` gives the team one range, from its first chunk to the end of the loop. The
//    parallel region gets that range, and the library takes the chunks from it.
// 2. Usually it *offers* all chunks to the inner loop at once. If the threads take turns at single
//    iterations, as they do by default, that loop accepts: each thread strides over the whole grid.
// 3. Any other loop runs only the first chunk. It declines the rest by changing the thread's state,
//    and the region is then run again for the next chunk.
#include "loops.h"

namespace sluice {
namespace {

/// A stride as long as the loop already leaves each thread a single iteration.
template <class Counter>
Unsigned<Counter> grid_stride(Range<Counter> loop) {
  return static_cast<Unsigned<Counter>>(
      smaller<uint64_t>(grid_threads(), static_cast<uint64_t>(loop.last) + 1));
}

// Threads that stride over the grid take their counters that far past the loop's end. The compiled
// loop compares without a sign, so a signed counter that wraps still ends it, and no loop gets near
// the end of 64 bits. Serving the very longest `uint32_t` loops would cost all others registers.
template <class Counter>
void require_room_to_stride(Range<Counter> loop) {
  if (__is_same(Counter, uint32_t) &&
      static_cast<uint64_t>(loop.last) + grid_stride(loop) > UINT32_MAX)
    gpu::fail("a loop has too many iterations for a counter of 32 bits");
}

template <class Counter>
void make_offer(Range<Counter> loop, Unsigned<Counter> size) {
  if (size != gpu::threads()) {
    combined_chunk = size;
    return set_loop(ThreadState::Loop::combined);
  }
  require_room_to_stride(loop);
  set_loop(ThreadState::Loop::offered);
}

template <class Counter>
Share<Counter> share_for_team(Range<Counter> loop, ScheduleCode schedule, Unsigned<Counter> size) {
  const bool has_chunks = schedule.kind() == ScheduleCode::kDistributeChunked;
  Share<Counter> share = has_chunks ? share_in_turns(loop, size, gpu::blocks(), gpu::block())
                                    : share_evenly(loop, gpu::blocks(), gpu::block());
  // In this mode, `distribute` belongs to a combined loop.
  if (state().mode != ThreadState::Mode::spmd) return share;
  // Each thread has its own copy of a `lastprivate` variable, and only one of them is right.
  const Unsigned<Counter> last_offset =
      has_chunks ? (loop.count() - 1) % size : share.chunk.count() - 1;
  share.has_last = share.has_last && last_offset % gpu::threads() == gpu::thread();
  if (!has_chunks) return share;
  make_offer(loop, size);
  // Hidden from the optimiser, which then sees that one stride ends the compiled loop.
  const Counter first = gpu::opaque(share.chunk.first);
  __builtin_assume(first >= 0);
  return {{first, loop.last}, stride_to_end(first, loop), share.has_last};
}

template <class Counter>
Share<Counter> stride_over_grid(Range<Counter> offer) {
  using Count = Unsigned<Counter>;
  const Count stride = grid_stride(offer);
  const auto first = static_cast<Counter>(static_cast<Count>(offer.first) + gpu::thread());
  return {{first, first}, stride, (offer.count() - 1) % stride == gpu::thread()};
}

/// The threads of all teams take turns at single iterations.
template <class Counter>
Share<Counter> share_over_grid(Range<Counter> loop, ThreadState self) {
  using Count = Unsigned<Counter>;
  require_room_to_stride(loop);
  const uint64_t count = loop.count();
  // Outside SPMD mode the teams may differ in size, so a team's iterations must not depend on it.
  const uint64_t own = self.mode == ThreadState::Mode::spmd
                           ? (uint64_t{gpu::block()} * thread_count(self)) + thread_number(self)
                           : gpu::block() + (uint64_t{gpu::blocks()} * thread_number(self));
  const auto stride =
      static_cast<Count>(smaller(uint64_t{gpu::blocks()} * thread_count(self), count));
  const auto first = static_cast<Counter>(static_cast<Count>(loop.first) +
                                          static_cast<Count>(smaller(own, count)));
  return {{first, first}, stride, (loop.count() - 1) % stride == own};
}

template <class Counter>
Share<Counter> share_for_thread(Range<Counter> given, ScheduleCode schedule,
                                Unsigned<Counter> size) {
  const ThreadState self = state();
  if (schedule.kind() == ScheduleCode::kOverGrid) return share_over_grid(given, self);
  const bool has_chunks = schedule.kind() != ScheduleCode::kStatic;
  if (is_offer(self) && has_chunks && size == 1) return stride_over_grid(given);
  const Range<Counter> loop = required_part(given, self);
  Share<Counter> share = has_chunks
                             ? share_in_turns(loop, size, thread_count(self), thread_number(self))
                             : share_evenly(loop, thread_count(self), thread_number(self));
  if (!is_offer(self)) return share;
  set_loop(ThreadState::Loop::none);
  // No thread has a second chunk, but the compiled loop ends only behind the range it was given.
  if (share.chunk.first > loop.last) share.chunk = given.piece(given.count(), 0);
  share.stride = stride_to_end(share.chunk.first, given);
  return share;
}

template <class Counter>
void hand_over(const Share<Counter>& share, int32_t* has_last, Counter* first, Counter* last,
               Signed<Counter>* stride) {
  *has_last = share.has_last ? 1 : 0;
  *first = share.chunk.first;
  *last = share.chunk.last;
  *stride = static_cast<Signed<Counter>>(share.stride);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_STATIC_INIT(name, share_for, Counter)                                          \
  SLUICE_ENTRY void name(Location /*location*/, uint32_t /*thread*/, uint32_t schedule,       \
                         int32_t* has_last, Counter* first, Counter* last,                    \
                         Signed<Counter>* stride, Signed<Counter> /*step*/,                   \
                         Signed<Counter> size) {                                              \
    hand_over(share_for<Counter>({*first, *last}, ScheduleCode(schedule), valid_chunk(size)), \
              has_last, first, last, stride);                                                 \
  }
#define SLUICE_STATIC_LOOPS(suffix, Counter)                                          \
  SLUICE_STATIC_INIT(__kmpc_distribute_static_init_##suffix, share_for_team, Counter) \
  SLUICE_STATIC_INIT(__kmpc_for_static_init_##suffix, share_for_thread, Counter)
// NOLINTEND(bugprone-macro-parentheses)
SLUICE_FOR_EACH_COUNTER(SLUICE_STATIC_LOOPS)

SLUICE_ENTRY void __kmpc_for_static_fini(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY void __kmpc_distribute_static_fini(Location /*location*/, uint32_t /*thread*/) {}

}  // namespace sluice
