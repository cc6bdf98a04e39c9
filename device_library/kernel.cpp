// The start and the end of a kernel, and the workers of a generic one.
//
// The optimiser knows these entry points by name. It may turn a generic kernel into one whose
// threads all run the sequential code, or replace `serve` by a loop of its own with the same calls.
#include "stack.h"
#include "workers.h"

namespace sluice {

/// The main thread writes this before the barrier that wakes the workers.
struct Work {
  Wrapper wrapper;  // Null between regions. Under the optimiser's loop, only a name.
  uint16_t state;
};
using Arguments = void* [kMostArguments];

SLUICE_SHARED(Work) work;
SLUICE_SHARED(Arguments) work_arguments;

SLUICE_OPTIMISER_ENTRY uint32_t __kmpc_get_hardware_thread_id_in_block() { return gpu::thread(); }
SLUICE_OPTIMISER_ENTRY uint32_t __kmpc_get_hardware_num_threads_in_block() {
  return gpu::threads();
}
SLUICE_OPTIMISER_ENTRY uint32_t __kmpc_get_warp_size() { return gpu::kWarpSize; }
SLUICE_ENTRY uint32_t __kmpc_global_thread_num(Location /*location*/) { return gpu::thread(); }

SLUICE_OPTIMISER_ENTRY void __kmpc_barrier_simple_spmd(Location /*location*/, uint32_t /*thread*/) {
  block_barrier();
}

SLUICE_OPTIMISER_ENTRY void __kmpc_barrier_simple_generic(Location /*location*/,
                                                          uint32_t /*thread*/) {
  gpu::divergent_barrier();
}

/// Returns whether this worker is to run the region.
SLUICE_OPTIMISER_ENTRY bool __kmpc_kernel_parallel(Wrapper* wrapper) {
  *wrapper = work.wrapper;
  if (*wrapper == nullptr || gpu::thread() >= team_size) return false;
  thread_states[gpu::thread()] = work.state;
  return true;
}

SLUICE_OPTIMISER_ENTRY void __kmpc_kernel_end_parallel() {}

SLUICE_ENTRY void __kmpc_get_shared_variables(void*** arguments) {
  *arguments = (void**)work_arguments;  // NOLINT(*-cstyle-cast): it changes the address space.
}

static void clear_work() {
  work.wrapper = nullptr;
  gpu::fence_block();
}

void run_on_workers(Wrapper wrapper, void* const* arguments, int64_t count, uint32_t size,
                    ThreadState inside) {
  for (int64_t index = 0; index < count; ++index) work_arguments[index] = arguments[index];
  work.wrapper = wrapper;
  work.state = __builtin_bit_cast(uint16_t, inside);
  form_team(size);
  gpu::divergent_barrier();
  gpu::divergent_barrier();
  clear_work();
}

namespace {

constexpr int32_t kRunsTheRegion = -1;
// The optimiser's loop takes any lower number for that of a worker.
constexpr int32_t kHasNothingToDo = gpu::kMostThreads;

[[gnu::always_inline]] void serve() {
  for (Wrapper wrapper = nullptr;;) {
    __kmpc_barrier_simple_generic(nullptr, 0);
    if (__kmpc_kernel_parallel(&wrapper)) {
      wrapper(0, gpu::thread());
      __kmpc_kernel_end_parallel();
    }
    if (wrapper == nullptr) return;
    __kmpc_barrier_simple_generic(nullptr, 0);
  }
}

ThreadState::Mode mode_of(const KernelEnvironment& kernel) {
  if ((kernel.mode & kSpmdMode) == 0) return ThreadState::Mode::generic;
  if (kernel.max_threads == 1) return ThreadState::Mode::serial;
#ifdef SLUICE_FOR_FLANG
  // Flang asks for this mode itself, but neither guards its sequential code nor shares variables.
  if ((kernel.mode & kGenericMode) != 0) return ThreadState::Mode::serial;
#endif
  return (kernel.mode & kGenericMode) == 0 ? ThreadState::Mode::spmd
                                           : ThreadState::Mode::duplicated;
}

}  // namespace

SLUICE_ENTRY int32_t __kmpc_target_init(const KernelEnvironment* kernel,
                                        LaunchEnvironment* launch) {
  // This lets the optimiser see that a `num_threads` of the same value takes the whole block.
  const uint32_t threads = gpu::threads();
  if (kernel->max_threads > 0)
    __builtin_assume(threads <= static_cast<uint32_t>(kernel->max_threads));
  ThreadState start{};
  start.mode = mode_of(*kernel);
  if (start.mode == ThreadState::Mode::serial && gpu::thread() != 0) return kHasNothingToDo;
  set_state(start);
  if (has_stack(start)) stack_heights[own_stack()] = 0;
  if (kernel->reduction_record_bytes > 0) launch_environment = launch;
  if (start.mode != ThreadState::Mode::generic) return kRunsTheRegion;
  if (gpu::thread() == generic_main_thread()) {
    clear_work();
    return kRunsTheRegion;
  }
  if (gpu::thread() >= generic_workers()) return kHasNothingToDo;
  if (kernel->uses_state_machine == 0) return static_cast<int32_t>(gpu::thread());
  serve();
  return kHasNothingToDo;
}

// The end of the main thread releases the workers' barrier, and they then find no work.
SLUICE_ENTRY void __kmpc_target_deinit() {}

}  // namespace sluice
