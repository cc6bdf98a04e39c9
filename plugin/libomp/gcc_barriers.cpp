#include "libomp/gcc_barriers.h"

#include <array>
#include <atomic>

#include "libomp/libomp_task.h"
#include "libomp/task_context.h"
#include "runtime/imports.h"
#include "trace/scopes.h"

namespace sluice {
namespace {

/// Each takes at most one word and returns at most one.
using GccBarrier = void* (*)(void*);

constexpr auto kGccBarriers = std::to_array<std::string_view>(
    {"GOMP_barrier", "GOMP_barrier_cancel", "GOMP_loop_end", "GOMP_loop_end_cancel",
     "GOMP_sections_end", "GOMP_sections_end_cancel", "GOMP_single_copy_end",
     "GOMP_single_copy_start", "GOMP_workshare_task_reduction_unregister"});

// libomp's own. Release and acquire, with the slots that lead to the hooks.
std::array<std::atomic<GccBarrier>, kGccBarriers.size()> real_gcc_barriers;

// gcc's barriers are not counted, since a thread may have entered one before it was hooked. So the
// wait may also cover tasks that quicker threads have made since.
void wait_for_team_so_far(std::int32_t thread) {
  const TaskContext* const context = TaskContext::current(thread);
  if (context == nullptr || context->team == nullptr) return;
  Join& join = (*context->team)[context->barriers_passed % 2];
  if (!join.is_idle()) {
    const trace::Wait traced(site_of("barrier", nullptr));
    join.wait();
  }
  if (check::is_on()) check::Node::current().pass(join.past());
}

template <std::size_t Index>
__attribute__((no_sanitize("undefined"))) void* at_gcc_barrier(void* argument) noexcept {
  const std::int32_t thread = libomp().global_thread_num(&kNoLocation);
  or_fatal([&] { prepare_for_barrier(thread); });
  void* const result = await_target(real_gcc_barriers[Index])(argument);
  // The thread that is to run a `single` gets null, and meets its barrier at the end.
  if (kGccBarriers[Index] != "GOMP_single_copy_start" || result != nullptr)
    or_fatal([&] { wait_for_team_so_far(thread); });
  return result;
}

constexpr auto kGccBarrierHooks = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array<GccBarrier, sizeof...(Index)>{at_gcc_barrier<Index>...};
}(std::make_index_sequence<kGccBarriers.size()>());

}  // namespace

bool try_hook_gcc_barriers(const LoadedModule& module, const LoadedModule& program,
                           const LoadedModule& runtime) {
  const Imports imports(module);
  for (std::size_t index = 0; index < kGccBarriers.size(); ++index) {
    const std::string_view name = kGccBarriers[index];
    if (name == "GOMP_barrier" && Imports(runtime).can_be_interposed("__kmpc_barrier")) continue;
    for (void** const slot : imports.slots_of(name)) {
      void* function = std::atomic_ref(*slot).load(std::memory_order_relaxed);
      if (module.contains(function))
        function = module.binding_of(std::string(name).c_str(), program);
      if (!runtime.contains(function)) continue;  // It is hooked already, or libgomp's.
      real_gcc_barriers[index].store(reinterpret_cast<GccBarrier>(function),
                                     std::memory_order_release);
      if (!imports.try_redirect(slot, reinterpret_cast<void*>(kGccBarrierHooks[index])))
        return false;
    }
  }
  return true;
}

}  // namespace sluice
