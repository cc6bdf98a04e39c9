// Parallel regions. Only an outermost one gets more than one thread.
#include "loops.h"
#include "settings.h"
#include "workers.h"

namespace sluice {
namespace {

/// A region's code takes two pointers to thread numbers, and then each argument by itself.
using Body = void (*)();

// Flang cannot inline the library, and passes all variables in one structure. A call with many
// arguments would then cost each of its kernels all registers.
#ifdef SLUICE_FOR_FLANG
constexpr int64_t kMostPassed = 1;
constexpr const char* kTooMany = "flang has linked GPU code that clang compiled with -foffload-lto";
#else
constexpr int64_t kMostPassed = kMostArguments;
constexpr const char* kTooMany = "a parallel region uses more than 64 variables from outside";
#endif

struct Region {
  Body body;
  Wrapper wrapper;
  void** arguments;
  int64_t count;
};

template <class Number, Number... Index>
struct Indices {};
template <int64_t Count>
using IndicesBelow = __make_integer_seq<Indices, int64_t, Count>;

template <int64_t... Index>
[[gnu::always_inline]] void call_with(const Region& region, Indices<int64_t, Index...> /*all*/) {
  using Exact = void (*)(uint32_t*, uint32_t*, decltype(Index, static_cast<void*>(nullptr))...);
  uint32_t thread = gpu::thread();
  uint32_t zero = 0;
  reinterpret_cast<Exact>(region.body)(&thread, &zero, region.arguments[Index]...);
}

// A call on a GPU has to match its function exactly. Once this is inlined, one case is left.
template <int64_t... Count>
[[gnu::always_inline]] void call(const Region& region, Indices<int64_t, Count...> /*all*/) {
  static_cast<void>(
      ((region.count == Count && (call_with(region, IndicesBelow<Count>()), true)) || ...));
}

/// Hides the function from the optimiser until the entry point is inlined, by adding a bit of an
/// aligned address, which is zero. Otherwise the optimiser moves the code of all regions into the
/// entry point, and one nested region then keeps that from being inlined anywhere in the file.
/// Link-time optimisation inlines only once, and would leave a hidden function out of line.
Body until_inlined(Body body, [[maybe_unused]] void** arguments) {
#ifdef SLUICE_COPY_FOR_EACH_FILE
  return reinterpret_cast<Body>(reinterpret_cast<char*>(body) +
                                (reinterpret_cast<uintptr_t>(arguments) & 1U));
#else
  return body;
#endif
}

uint32_t choose_size(ThreadState outside, const Region& region, int32_t requested) {
  if (outside.level > 0) return 1;
  // Without a wrapper, as from flang, the arguments point into the main thread's own stack.
  if (outside.mode == ThreadState::Mode::generic && region.wrapper == nullptr) return 1;
  return smaller(requested > 0 ? static_cast<uint32_t>(requested) : max_threads(outside),
                 thread_limit(outside));
}

ThreadState state_inside(ThreadState outside, uint32_t size) {
  using Team = ThreadState::Team;
  ThreadState inside = outside;
  if (outside.level < ThreadState::kDeepestLevel) ++inside.level;
  inside.task = ThreadState::Task::implicit;
  if (outside.level > 0) {
    inside.team = outside.team == Team::alone ? Team::alone : Team::nested;
  } else if (size == gpu::threads() && outside.mode != ThreadState::Mode::generic) {
    inside.team = Team::block;
  } else if (size > 1) {
    inside.team = Team::part;
  }
  if (inside.team != Team::block) inside.loop = ThreadState::Loop::none;
  return inside;
}

/// Runs the region, for a combined loop as often as the team's chunks need; see loops.cpp. The
/// bounds of such a loop are the region's first two arguments.
[[gnu::always_inline]] void call_for_chunks(const Region& region, ThreadState outside,
                                            ThreadState inside) {
  const bool has_chunks = region.count >= 2 && outside.level == 0 && is_combined(outside);
  const bool offers_all = is_offer(inside);
  void** const bounds = region.arguments;
  Range<uintptr_t> rest{0, 0};
  uintptr_t size = 0;
  if (has_chunks) {
    rest = {reinterpret_cast<uintptr_t>(bounds[0]), reinterpret_cast<uintptr_t>(bounds[1])};
    size = is_offer(outside) ? gpu::threads() : combined_chunk;
  }
  for (;;) {
    if (has_chunks) {
      // NOLINTBEGIN(performance-no-int-to-ptr)
      bounds[0] = reinterpret_cast<void*>(rest.first);
      bounds[1] = reinterpret_cast<void*>(offers_all ? rest.last
                                                     : smaller(rest.last, rest.first + size - 1));
      // NOLINTEND(performance-no-int-to-ptr)
    }
    set_state(inside);
    call(region, IndicesBelow<kMostPassed + 1>());
    if (!has_chunks || (offers_all && state().loop == inside.loop)) return;
    const uintptr_t stride = saturated_product<uintptr_t>(size, gpu::blocks());
    if (stride >= rest.count()) return;
    // Otherwise the optimiser spends registers on pointers that advance with this rare loop.
    rest.first = gpu::opaque(rest.first + stride);
  }
}

[[gnu::always_inline]] void run(const Region& region, uint32_t size, ThreadState outside) {
  const ThreadState inside = state_inside(outside, size);
  const bool is_part = inside.team == ThreadState::Team::part;
  if (outside.mode == ThreadState::Mode::generic && is_part)
    return run_on_workers(region.wrapper, region.arguments, region.count, size, inside);

  const bool all_are_here = outside.level == 0 && outside.mode != ThreadState::Mode::generic;
  // Around a combined loop, the threads of a whole block share nothing that needs an order.
  const bool needs_barriers = all_are_here && !is_combined(inside);
  if (is_part && gpu::thread() == 0) form_team(size);
  if (outside.team == ThreadState::Team::block) team_size = gpu::threads();
  if (needs_barriers) gpu::aligned_barrier();
  if (!all_are_here || inside.team == ThreadState::Team::block || gpu::thread() < size)
    call_for_chunks(region, outside, inside);
  if (needs_barriers) gpu::aligned_barrier();
}

}  // namespace

SLUICE_ENTRY void __kmpc_parallel_60(Location /*location*/, uint32_t /*thread*/, int32_t condition,
                                     int32_t requested, int32_t /*binding*/, Body body,
                                     Wrapper wrapper, void** arguments, int64_t count,
                                     int32_t is_strict) {
  if (count > kMostPassed) gpu::fail(kTooMany);
  const Region region{until_inlined(body, arguments), wrapper, arguments, count};
  const ThreadState outside = state();
  const uint32_t size = condition != 0 ? choose_size(outside, region, requested) : 1;
  if (is_strict != 0 && condition != 0 && size != static_cast<uint32_t>(requested))
    gpu::fail("a parallel region cannot have the threads that num_threads(strict:) asks for");
  run(region, size, outside);
#ifdef SLUICE_COPY_FOR_EACH_FILE
  // Only a reduction follows a combined loop, and that can do with the state inside. The optimiser
  // cannot drop a store to a public variable, and one behind the loop costs registers.
  if (is_combined(state_inside(outside, size))) return;
#endif
  set_state(outside);
}

SLUICE_ENTRY void __kmpc_parallel_51(Location location, uint32_t thread, int32_t condition,
                                     int32_t requested, int32_t binding, Body body, Wrapper wrapper,
                                     void** arguments, int64_t count) {
  __kmpc_parallel_60(location, thread, condition, requested, binding, body, wrapper, arguments,
                     count, 0);
}

}  // namespace sluice
