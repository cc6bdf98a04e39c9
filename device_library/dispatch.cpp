// Loops whose threads ask for one chunk after another: those with a dynamic, guided or run-time
// schedule, and all that are ordered.
//
// A GPU has no room for a record of each thread's progress. The compiled loop's own variables serve
// instead: they hold the whole range before the first request, and the last chunk after that.
// Their addresses are hidden from the optimiser, which otherwise takes each request for the first.
#include "loops.h"
#include "settings.h"

namespace sluice {

/// The loop of a team with several threads. Thread 0 writes it between two barriers.
struct Dispatch {
  uint64_t first;
  uint64_t count;
  uint64_t size;  // Of a chunk.
  ScheduleCode::Kind kind;
  bool is_ordered;
  uint64_t taken;     // Atomic and relaxed. Chunks if the loop is dynamic, else iterations.
  uint64_t finished;  // Atomic and relaxed, between fences. The iterations of an ordered loop.
};

SLUICE_SHARED(Dispatch) shared_dispatch;

namespace {

// NOLINTNEXTLINE(*-cstyle-cast): it changes the address space.
Dispatch& dispatch() { return *(Dispatch*)&shared_dispatch; }

void choose_schedule(Dispatch& loop, ThreadState self) {
  if (loop.kind == ScheduleCode::kAuto) {
    loop.kind = ScheduleCode::kStaticChunked;
    loop.size = 1;
  }
  if (loop.kind != ScheduleCode::kRuntime) return;
  const RunSchedule set = run_schedule(self);
  loop.size = valid_chunk(set.chunk);
  switch (set.kind & ~RunSchedule::kMonotonic) {
    case RunSchedule::kDynamic:
      loop.kind = ScheduleCode::kDynamic;
      break;
    case RunSchedule::kGuided:
      loop.kind = ScheduleCode::kGuided;
      break;
    default:
      loop.kind = set.chunk > 0 ? ScheduleCode::kStaticChunked : ScheduleCode::kStatic;
  }
}

[[gnu::noinline]] void begin_dispatch(Range<uint64_t> given, ScheduleCode schedule, uint64_t size) {
  const ThreadState self = state();
  team_barrier(self);  // After `nowait`, others may still be in the loop before.
  if (!self.is_alone() && gpu::thread() == 0) {
    const uint64_t count = required_part(given, self).count();
    dispatch() = {given.first, count, size, schedule.kind(), schedule.is_ordered(), 0, 0};
    choose_schedule(dispatch(), self);
  }
  team_barrier(self);
  set_loop(ThreadState::Loop::begun);
}

// The functions below count from the loop's first iteration, and give an empty range at its end.

Range<uint64_t> next_static(const Dispatch& loop, uint32_t threads, const Range<uint64_t>* before) {
  const Range<uint64_t> all{0, loop.count - 1};
  if (loop.kind == ScheduleCode::kStatic)
    return before == nullptr ? share_evenly(all, threads, gpu::thread()).chunk : all.piece(0, 0);
  if (before == nullptr) return share_in_turns(all, loop.size, threads, gpu::thread()).chunk;
  return Range<uint64_t>{before->first, all.last}.piece(
      saturated_product<uint64_t>(threads, loop.size), loop.size);
}

Range<uint64_t> take_chunk(Dispatch& loop, Range<uint64_t> all, uint32_t threads) {
  if (loop.kind == ScheduleCode::kDynamic) {
    // In iterations, the requests after the end could overflow the count.
    const uint64_t number = __atomic_fetch_add(&loop.taken, 1, __ATOMIC_RELAXED);
    return all.piece(saturated_product(number, loop.size), loop.size);
  }
  uint64_t taken = __atomic_load_n(&loop.taken, __ATOMIC_RELAXED);
  for (;;) {
    const Range<uint64_t> chunk =
        all.piece(taken, guided_size(all.count() - taken, loop.size, threads));
    if (__atomic_compare_exchange_n(&loop.taken, &taken, chunk.last + 1, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
      return chunk;
    }
  }
}

// The last chunk is kept for the thread that `distribute` takes a `lastprivate` variable from.
Range<uint64_t> next_on_demand(Dispatch& loop, uint32_t threads, const Range<uint64_t>* before) {
  const uint64_t last = loop.count - 1;
  const Range<uint64_t> last_chunk{last - (last % loop.size), last};
  const Range<uint64_t> chunk = take_chunk(loop, {0, last_chunk.first - 1}, threads);
  const bool has_had_last = before != nullptr && before->last == last;
  return chunk.count() == 0 && last % threads == gpu::thread() && !has_had_last ? last_chunk
                                                                                : chunk;
}

// The chunks of an ordered loop run one after another, so `ordered` itself has nothing to do.
Range<uint64_t> next_chunk(Dispatch& loop, uint32_t threads, const Range<uint64_t>* before) {
  if (loop.is_ordered && before != nullptr) {
    gpu::fence_block();
    __atomic_store_n(&loop.finished, before->last + 1, __ATOMIC_RELAXED);
  }
  const bool is_on_demand =
      loop.kind == ScheduleCode::kDynamic || loop.kind == ScheduleCode::kGuided;
  const Range<uint64_t> chunk =
      is_on_demand ? next_on_demand(loop, threads, before) : next_static(loop, threads, before);
  if (loop.is_ordered && chunk.count() > 0) {
    while (__atomic_load_n(&loop.finished, __ATOMIC_RELAXED) != chunk.first) {
    }
    gpu::fence_block();
  }
  return chunk;
}

/// Replaces `chunk` by the thread's next one. Returns false if there is none.
[[gnu::noinline]] bool continue_dispatch(Range<uint64_t>& chunk, int32_t& has_last) {
  const ThreadState self = state();
  const bool is_first = self.loop == ThreadState::Loop::begun;
  set_loop(ThreadState::Loop::none);
  if (self.is_alone()) {
    has_last = 1;
    return is_first;
  }
  Dispatch& loop = dispatch();
  const Range<uint64_t> before{chunk.first - loop.first, chunk.last - loop.first};
  const Range<uint64_t> next = next_chunk(loop, thread_count(self), is_first ? nullptr : &before);
  if (next.count() == 0) return false;
  chunk = {loop.first + next.first, loop.first + next.last};
  has_last = next.last == loop.count - 1 ? 1 : 0;
  return true;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_DISPATCH(suffix, Counter)                                                          \
  SLUICE_ENTRY void __kmpc_dispatch_init_##suffix(                                                \
      Location /*location*/, uint32_t /*thread*/, uint32_t schedule, Counter first, Counter last, \
      Signed<Counter> /*step*/, Signed<Counter> size) {                                           \
    begin_dispatch({static_cast<uint64_t>(first), static_cast<uint64_t>(last)},                   \
                   ScheduleCode(schedule), valid_chunk(size));                                    \
  }                                                                                               \
  SLUICE_ENTRY int32_t __kmpc_dispatch_next_##suffix(Location /*location*/, uint32_t /*thread*/,  \
                                                     int32_t* has_last, Counter* first,           \
                                                     Counter* last, void* /*stride*/) {           \
    Range<uint64_t> chunk{static_cast<uint64_t>(*gpu::opaque(first)),                             \
                          static_cast<uint64_t>(*gpu::opaque(last))};                             \
    const bool has_chunk = continue_dispatch(chunk, *has_last);                                   \
    *first = static_cast<Counter>(chunk.first);                                                   \
    *last = static_cast<Counter>(chunk.last);                                                     \
    return has_chunk ? 1 : 0;                                                                     \
  }                                                                                               \
  SLUICE_ENTRY void __kmpc_dispatch_fini_##suffix(Location /*location*/, uint32_t /*thread*/) {}
// NOLINTEND(bugprone-macro-parentheses)
SLUICE_FOR_EACH_COUNTER(SLUICE_DISPATCH)

SLUICE_ENTRY void __kmpc_dispatch_deinit(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY void __kmpc_ordered(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY void __kmpc_end_ordered(Location /*location*/, uint32_t /*thread*/) {}

}  // namespace sluice
