// Reductions. The library does not know the variables: it gets a *list* of their addresses, and
// functions that move and combine such lists. The order of combining depends only on the numbers
// of teams and threads, so a result is the same in every run.
#include "partition.h"
#include "state.h"

namespace sluice {

namespace {

using List = void*;
/// Fetches the list of the lane that is `distance` higher. The other two numbers say what then.
using Shuffle = void (*)(List list, int16_t lane, int16_t distance, int16_t variant);
/// Copies the list of each warp's first lane to the thread with that warp's number.
using Gather = void (*)(List list, uint32_t warps);
/// Works on a list, and on one record of a buffer in the device's memory.
using RecordStep = void (*)(void* records, uint32_t index, List list);

uint32_t warp() { return gpu::thread() / gpu::kWarpSize; }
uint32_t lane() { return gpu::thread() % gpu::kWarpSize; }

uint32_t lanes_in_team() {
  const uint32_t count = thread_count(state()) - (warp() * gpu::kWarpSize);
  return count >= gpu::kWarpSize ? ~0U : (1U << count) - 1;
}

/// Leaves in each warp's first lane what its threads below `holders` have.
[[gnu::always_inline]] void reduce_in_warps(List list, Shuffle shuffle, uint32_t holders) {
  // In this variant, a lane combines the two lists if the number that it passes is even.
  constexpr int16_t kCombineIfEven = 2;
#pragma unroll
  for (uint32_t distance = gpu::kWarpSize / 2; distance > 0; distance /= 2) {
    const bool combines = lane() < distance && gpu::thread() + distance < holders;
    shuffle(list, combines ? 0 : 1, static_cast<int16_t>(distance), kCombineIfEven);
  }
}

/// Leaves in thread 0 what the threads below `holders` have. The whole team has to call it.
[[gnu::always_inline]] void reduce_in_team(List list, Shuffle shuffle, Gather gather,
                                           uint32_t holders) {
  if (holders == 1) return;
  reduce_in_warps(list, shuffle, holders);
  if (holders <= gpu::kWarpSize) return;
  const uint32_t warps = (holders + gpu::kWarpSize - 1) / gpu::kWarpSize;
  gather(list, warps);
  if (warp() == 0) reduce_in_warps(list, shuffle, warps);
}

/// Returns whether all other teams have stored theirs already.
[[gnu::always_inline]] bool store_record(void* records, uint32_t* arrived_teams, List list,
                                         RecordStep store) {
  store(records, gpu::block(), list);
  gpu::fence_device();
  const uint32_t before = __atomic_fetch_add(arrived_teams, 1, __ATOMIC_RELAXED);
  return before == gpu::blocks() - 1;
}

/// Each team stores its result in a record of its own, and the last to arrive adds them up. So no
/// team waits for another.
[[gnu::always_inline]] int32_t reduce_across_teams(void* records, uint32_t* arrived_teams,
                                                   List list, Shuffle shuffle, Gather gather,
                                                   RecordStep store, RecordStep load,
                                                   RecordStep add_to_list) {
  const ThreadState outside = state();
  const bool is_leader = outside.mode == ThreadState::Mode::generic || gpu::thread() == 0;
  if (gpu::blocks() == 1) return is_leader ? 1 : 0;

  // The other threads help if they are all here, each with variables of its own.
  ThreadState self = outside;
  if (self.level == 0 && self.mode == ThreadState::Mode::spmd) self.team = ThreadState::Team::block;
  if (self.team != ThreadState::Team::block) self.team = ThreadState::Team::alone;
  if (self.is_alone() && !is_leader) return 0;
  bool is_last = is_leader && store_record(records, arrived_teams, list, store);
  if (!self.is_alone()) is_last = gpu::aligned_voting_barrier(is_last);
  if (is_last) {
    gpu::fence_device();
    const uint32_t holders = smaller(thread_count(self), gpu::blocks());
    if (const uint32_t own = thread_number(self); own < holders) {
      load(records, own, list);
      for (uint32_t index = own + holders; index < gpu::blocks(); index += holders)
        add_to_list(records, index, list);
    }
    set_state(self);  // The fences have hidden it from the optimiser.
    reduce_in_team(list, shuffle, gather, holders);
  }
  set_state(outside);
  return is_last && is_leader ? 1 : 0;
}

}  // namespace

SLUICE_ENTRY int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t /*width*/) {
  return gpu::shuffle_down(lanes_in_team(), value, static_cast<uint32_t>(distance));
}

SLUICE_ENTRY int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t /*width*/) {
  return gpu::shuffle_down(lanes_in_team(), value, static_cast<uint32_t>(distance));
}

SLUICE_ENTRY void* __kmpc_reduction_get_fixed_buffer() {
  return launch_environment->reduction_records;
}

// These return 1 to the one thread whose list has the result.

SLUICE_ENTRY int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(Location /*location*/,
                                                            uint64_t /*bytes*/, List list,
                                                            Shuffle shuffle, Gather gather) {
  const ThreadState self = state();
  reduce_in_team(list, shuffle, gather, thread_count(self));
  return thread_number(self) == 0 ? 1 : 0;
}

SLUICE_ENTRY int32_t __kmpc_nvptx_teams_reduce_nowait_v2(Location /*location*/, void* records,
                                                         uint32_t record_count, uint64_t /*bytes*/,
                                                         List list, Shuffle shuffle, Gather gather,
                                                         RecordStep store,
                                                         RecordStep /*add_to_record*/,
                                                         RecordStep load, RecordStep add_to_list) {
  if (gpu::blocks() > record_count && __sluice_record_for_each_team == 0)
    gpu::fail("a reduction across so many teams needs Sluice as the program's runtime");
  return reduce_across_teams(records, &launch_environment->arrived_teams, list, shuffle, gather,
                             store, load, add_to_list);
}

/// Clang 23's entry point for a reduction across teams.
SLUICE_ENTRY int32_t __kmpc_gpu_xteam_reduce_nowait(Location /*location*/, List list,
                                                    Shuffle shuffle, Gather gather,
                                                    RecordStep store, RecordStep load,
                                                    RecordStep add_to_list) {
  auto* const launch = reinterpret_cast<LaunchEnvironment23*>(launch_environment);
  return reduce_across_teams(launch->reduction_records, &launch->arrived_teams, list, shuffle,
                             gather, store, load, add_to_list);
}

}  // namespace sluice
