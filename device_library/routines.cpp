// OpenMP's routines about threads, teams, devices and time.
#include "settings.h"

namespace sluice {
namespace {

int as_int(uint64_t number) { return static_cast<int>(number); }

ThreadState::Setting setting_made_in(ThreadState self) {
  return self.level == 0 ? ThreadState::Setting::outside_parallel
                         : ThreadState::Setting::inside_parallel;
}

/// Only the outermost parallel region can have several threads.
uint32_t threads_at(int level) {
  const ThreadState self = state();
  if (level != 1) return 1;
  return self.team == ThreadState::Team::nested ? team_size : thread_count(self);
}

}  // namespace

SLUICE_ENTRY int omp_get_thread_num() { return as_int(thread_number(state())); }
SLUICE_ENTRY int omp_get_num_threads() { return as_int(thread_count(state())); }
SLUICE_ENTRY int omp_get_thread_limit() { return as_int(thread_limit(state())); }
SLUICE_ENTRY int omp_get_max_threads() { return as_int(max_threads(state())); }
SLUICE_ENTRY int omp_get_level() { return state().level; }
SLUICE_ENTRY int omp_in_parallel() { return threads_at(1) > 1 ? 1 : 0; }
SLUICE_ENTRY int omp_get_active_level() { return omp_in_parallel(); }

SLUICE_ENTRY int omp_get_ancestor_thread_num(int level) {
  if (level < 0 || level > state().level) return -1;
  return threads_at(level) > 1 ? as_int(gpu::thread()) : 0;
}

SLUICE_ENTRY int omp_get_team_size(int level) {
  if (level < 0 || level > state().level) return -1;
  return as_int(threads_at(level));
}

SLUICE_ENTRY void omp_set_num_threads(int count) {
  if (count < 1) return;
  ThreadState self = state();
  self.max_threads = setting_made_in(self);
  max_threads_settings[index_of(self.max_threads)] = static_cast<uint32_t>(count);
  set_state(self);
}

SLUICE_ENTRY void omp_set_schedule(uint32_t kind, int chunk) {
  ThreadState self = state();
  self.schedule = setting_made_in(self);
  schedule_settings[index_of(self.schedule)] =
      __builtin_bit_cast(uint64_t, RunSchedule{kind, chunk > 0 ? chunk : 0});
  set_state(self);
}

SLUICE_ENTRY void omp_get_schedule(uint32_t* kind, int* chunk) {
  const RunSchedule schedule = run_schedule(state());
  *kind = schedule.kind;
  *chunk = schedule.chunk;
}

SLUICE_ENTRY int omp_get_team_num() { return as_int(gpu::block()); }
SLUICE_ENTRY int omp_get_num_teams() { return as_int(gpu::blocks()); }

// A kernel's teams and threads are fixed at its launch, so these settings cannot be changed.
// The two limits are zero, which stands for none.
SLUICE_ENTRY int omp_get_max_teams() { return 0; }
SLUICE_ENTRY void omp_set_num_teams(int /*count*/) {}
SLUICE_ENTRY int omp_get_teams_thread_limit() { return 0; }
SLUICE_ENTRY void omp_set_teams_thread_limit(int /*count*/) {}
SLUICE_ENTRY int omp_get_dynamic() { return 0; }
SLUICE_ENTRY void omp_set_dynamic(int /*is_on*/) {}
SLUICE_ENTRY int omp_get_nested() { return 0; }
SLUICE_ENTRY void omp_set_nested(int /*is_on*/) {}
SLUICE_ENTRY int omp_get_supported_active_levels() { return 1; }
SLUICE_ENTRY int omp_get_max_active_levels() { return 1; }
SLUICE_ENTRY void omp_set_max_active_levels(int /*levels*/) {}
SLUICE_ENTRY int omp_get_cancellation() { return 0; }

// Threads are not bound, and there are no places.
SLUICE_ENTRY int omp_get_proc_bind() { return 0; }
SLUICE_ENTRY int omp_get_num_places() { return 0; }
SLUICE_ENTRY int omp_get_place_num() { return -1; }
SLUICE_ENTRY int omp_get_place_num_procs(int /*place*/) { return 0; }
SLUICE_ENTRY void omp_get_place_proc_ids(int /*place*/, int* /*processors*/) {}
SLUICE_ENTRY int omp_get_partition_num_places() { return 0; }
SLUICE_ENTRY void omp_get_partition_place_nums(int* /*places*/) {}

SLUICE_ENTRY int omp_get_num_procs() {
  return as_int(__omp_rtl_device_environment.hardware_parallelism);
}
SLUICE_ENTRY int omp_get_num_devices() { return as_int(__omp_rtl_device_environment.device_count); }
SLUICE_ENTRY int omp_get_device_num() { return as_int(__omp_rtl_device_environment.device_number); }
SLUICE_ENTRY int omp_get_initial_device() { return omp_get_num_devices(); }
SLUICE_ENTRY int omp_is_initial_device() { return 0; }
SLUICE_ENTRY int omp_get_default_device() { return omp_get_device_num(); }
SLUICE_ENTRY void omp_set_default_device(int /*device*/) {}

SLUICE_ENTRY double omp_get_wtick() { return 1e-9; }

SLUICE_ENTRY double omp_get_wtime() {
  uint64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return static_cast<double>(nanoseconds) * omp_get_wtick();
}

/// The device's address of a function that is `declare target indirect`. Others stay as they are.
SLUICE_LONG_ENTRY void* __llvm_omp_indirect_call_lookup(void* function) {
  const auto wanted = reinterpret_cast<uintptr_t>(function);
  const AddressPair* const pairs = __omp_rtl_device_environment.indirect_functions;
  for (uint64_t low = 0, high = __omp_rtl_device_environment.indirect_function_count; low < high;) {
    const uint64_t middle = low + ((high - low) / 2);
    if (pairs[middle].host == wanted)
      return reinterpret_cast<void*>(pairs[middle].device);  // NOLINT(*-no-int-to-ptr)
    if (pairs[middle].host < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return function;
}

}  // namespace sluice
