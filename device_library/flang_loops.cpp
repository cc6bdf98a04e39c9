// Flang passes a loop's body to the library, which then runs the whole loop. It passes on neither
// a schedule nor a `nowait`, so the threads take turns, and a worksharing loop ends in a barrier.
#include "partition.h"
#include "state.h"

namespace sluice {
namespace {

template <class Counter>
using LoopBody = void (*)(Counter iteration, void* arguments);

template <class Counter>
[[gnu::always_inline]] void run_turns(LoopBody<Counter> body, void* arguments, Counter count,
                                      uint64_t parts, uint64_t part) {
  for_each_in_turns(
      static_cast<Unsigned<Counter>>(count), parts, part,
      [&](Unsigned<Counter> iteration) { body(static_cast<Counter>(iteration), arguments); });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_FLANG_LOOPS(suffix, Counter)                                             \
  SLUICE_ENTRY void __kmpc_distribute_static_loop_##suffix(                             \
      Location /*location*/, LoopBody<Counter> body, void* arguments, Counter count,    \
      Counter /*team_chunk*/, uint8_t /*has_thread_for_each*/) {                        \
    run_turns(body, arguments, count, gpu::blocks(), gpu::block());                     \
  }                                                                                     \
  SLUICE_ENTRY void __kmpc_for_static_loop_##suffix(                                    \
      Location /*location*/, LoopBody<Counter> body, void* arguments, Counter count,    \
      Counter /*threads*/, Counter /*thread_chunk*/, uint8_t /*has_thread_for_each*/) { \
    const ThreadState self = state();                                                   \
    run_turns(body, arguments, count, thread_count(self), thread_number(self));         \
    team_barrier(self);                                                                 \
  }                                                                                     \
  SLUICE_ENTRY void __kmpc_distribute_for_static_loop_##suffix(                         \
      Location /*location*/, LoopBody<Counter> body, void* arguments, Counter count,    \
      Counter /*threads*/, Counter /*team_chunk*/, Counter /*thread_chunk*/,            \
      uint8_t /*has_thread_for_each*/) {                                                \
    const ThreadState self = state();                                                   \
    const uint64_t threads = thread_count(self);                                        \
    run_turns(body, arguments, count, threads* gpu::blocks(),                           \
              (threads * gpu::block()) + thread_number(self));                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
SLUICE_FOR_EACH_COUNTER(SLUICE_FLANG_LOOPS)

}  // namespace sluice
