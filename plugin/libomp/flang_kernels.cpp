// flang 22 compiles regions for the host as it does for a GPU, with calls to a device library that
// exists only there. These stand in for it: each region is one team, and its threads are libomp's.
#include <algorithm>

#include "libomp/libomp.h"
#include "libomp/team_hooks.h"
#include "runtime/exported.h"
#include "support/error.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

template <class Count>
using Iteration = void (*)(Count index, void* variables);

template <class Count>
void run_share(Iteration<Count> body, void* variables, Count iterations, int sharer, int sharers) {
  const Count each = iterations / static_cast<Count>(sharers);
  const Count extra = iterations % static_cast<Count>(sharers);
  const auto start_of = [&](int who) {
    return (static_cast<Count>(who) * each) + std::min(static_cast<Count>(who), extra);
  };
  for (Count index = start_of(sharer), end = start_of(sharer + 1); index < end; ++index)
    body(index, variables);
}

template <class Count>
void share_among_threads(Iteration<Count> body, void* variables, Count iterations) {
  run_share(body, variables, iterations, libomp().get_thread_num(), libomp().get_num_threads());
}

}  // namespace

/// This value tells the caller to run the region's code.
SLUICE_EXPORT std::int32_t __kmpc_target_init(void* /*kernel*/, void* /*launch*/) noexcept {
  return -1;
}

SLUICE_EXPORT void __kmpc_target_deinit() noexcept {}

// flang passes all variables in one structure, or none.
SLUICE_EXPORT void __kmpc_parallel_60(Location location, std::int32_t thread,
                                      std::int32_t condition, std::int32_t threads,
                                      std::int32_t /*binding*/, Microtask body, void* /*wrapper*/,
                                      void** arguments, std::int64_t count,
                                      std::int32_t /*strict*/) noexcept {
  if (count > 1) fatal(concat("a parallel region of flang's has ", count, " arguments, not one"));
  if (condition == 0 || threads > 0)
    libomp().push_num_threads(location, thread, condition == 0 ? 1 : threads);
  __kmpc_fork_call(location, 1, body, count > 0 ? arguments[0] : nullptr);
}

// It leaves out the barrier at the end of a loop, and does not pass on the schedule or `nowait`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLUICE_DEFINE_LOOPS(suffix, Count)                                                         \
  SLUICE_EXPORT void __kmpc_for_static_loop_##suffix(Location location, Iteration<Count> body,     \
                                                     void* variables, Count iterations) noexcept { \
    share_among_threads(body, variables, iterations);                                              \
    __kmpc_barrier(location, libomp().global_thread_num(location));                                \
  }                                                                                                \
  SLUICE_EXPORT void __kmpc_distribute_for_static_loop_##suffix(                                   \
      Location /*location*/, Iteration<Count> body, void* variables, Count iterations) noexcept {  \
    share_among_threads(body, variables, iterations);                                              \
  }                                                                                                \
  SLUICE_EXPORT void __kmpc_distribute_static_loop_##suffix(                                       \
      Location /*location*/, Iteration<Count> body, void* variables, Count iterations) noexcept {  \
    run_share(body, variables, iterations, 0, 1);                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

SLUICE_DEFINE_LOOPS(4u, std::uint32_t)
SLUICE_DEFINE_LOOPS(8u, std::uint64_t)
