#pragma once

#include "state.h"

/// What `omp_set_num_threads` and `omp_set_schedule` change. A block keeps two values of each: one
/// that was set outside of parallel regions, and one that was set inside. A thread's state says
/// which of them holds for it, so a value ends with the region that set it, and none needs a start.
namespace sluice {

struct RunSchedule {
  static constexpr uint32_t kStatic = 1;  // The kinds are those of `omp_sched_t`.
  static constexpr uint32_t kDynamic = 2;
  static constexpr uint32_t kGuided = 3;
  static constexpr uint32_t kMonotonic = 1U << 31U;

  uint32_t kind;
  int32_t chunk;  // Zero if there is none.
};

// The threads of a team write these without a lock, so they have to agree on the value.
using MaxThreads = uint32_t[2];
using RunSchedules = uint64_t[2];
SLUICE_SHARED(MaxThreads) max_threads_settings;
SLUICE_SHARED(RunSchedules) schedule_settings;

inline uint32_t index_of(ThreadState::Setting setting) {
  return setting == ThreadState::Setting::inside_parallel ? 1 : 0;
}

inline uint32_t max_threads(ThreadState self) {
  if (self.max_threads == ThreadState::Setting::unset) return thread_limit(self);
  return max_threads_settings[index_of(self.max_threads)];
}

inline RunSchedule run_schedule(ThreadState self) {
  // Neighbouring threads then take neighbouring iterations, as in a loop without a schedule.
  if (self.schedule == ThreadState::Setting::unset) return {RunSchedule::kStatic, 1};
  const uint64_t bits = schedule_settings[index_of(self.schedule)];
  return __builtin_bit_cast(RunSchedule, bits);
}

}  // namespace sluice
