#pragma once

#include "abi.h"
#include "gpu.h"

// Without link-time optimisation, each object file gets what it needs of the library, as a private
// copy. Variables that are retained and weak stay public, so the linker merges them. Entry points
// are retained if the optimiser may add calls of them once the copy has been made.
#ifdef SLUICE_COPY_FOR_EACH_FILE
#define SLUICE_LINKAGE [[gnu::used, gnu::retain, gnu::weak]]
#define SLUICE_OPTIMISER_ENTRY SLUICE_ENTRY [[gnu::used, gnu::retain]] inline
#else
#define SLUICE_LINKAGE [[gnu::weak]]
#define SLUICE_OPTIMISER_ENTRY SLUICE_ENTRY
#endif
/// A variable in the block's shared memory. Only kernels that use it have room for it. The
/// optimiser may replace a load by the reader's own value of the expression that another thread has
/// stored. So store only values that are the same on all threads, or elements that only their
/// writer reads.
#define SLUICE_SHARED(Type) \
  [[clang::loader_uninitialized]] SLUICE_LINKAGE Type __attribute__((address_space(3)))

namespace sluice {

/// What a thread knows of where it is. A construct that changes it puts the old value back at its
/// end. Each thread writes only its own, so it needs no barrier and the optimiser can follow it.
struct ThreadState {
  /// Who runs the code outside of parallel regions.
  enum class Mode : uint16_t {
    generic,     // The main thread, while the others wait for work.
    duplicated,  // All threads, in place of one. They may share their variables.
    spmd,        // All threads, each with variables of its own.
    serial,      // Thread 0, and no other is left.
  };
  /// The thread's team in the innermost parallel region.
  enum class Team : uint16_t {
    alone,
    nested,  // Alone, within a region of the two kinds below.
    part,    // The block's first `team_size` threads.
    block,
  };
  /// What one call about a loop has to tell the next.
  enum class Loop : uint16_t {
    none,
    offered,   // `distribute` offers all its chunks to the parallel loop inside; see loops.cpp.
    combined,  // `distribute` has chunks of another size, which that loop gets one by one.
    begun,     // The thread has yet to fetch its first chunk; see dispatch.cpp.
  };
  enum class Task : uint16_t { implicit, plain, final };
  /// Where a setting's value is; see settings.h.
  enum class Setting : uint16_t { unset, outside_parallel, inside_parallel };

  static constexpr uint16_t kDeepestLevel = 15;

  [[nodiscard]] bool is_alone() const { return team == Team::alone || team == Team::nested; }

  Mode mode : 2;
  uint16_t level : 4;
  Team team : 2;
  Loop loop : 2;
  Task task : 2;
  Setting max_threads : 2;
  Setting schedule : 2;
};

using ThreadStates = uint16_t[gpu::kMostThreads];
SLUICE_SHARED(ThreadStates) thread_states;

/// Of the outermost parallel region. For a part of the block, one thread writes it before the
/// barrier that starts the region. In a whole block, each thread that starts a nested region writes
/// it.
SLUICE_SHARED(uint32_t) team_size;

/// The barrier of a team that ends within a warp. Its low half counts the threads that have
/// arrived, and its high half the barriers that are over. Atomic and relaxed, between fences.
SLUICE_SHARED(uint32_t) team_arrivals;

/// Each thread of a kernel that reduces across teams writes the same value here, and reads it
/// later.
SLUICE_SHARED(LaunchEnvironment*) launch_environment;

inline ThreadState state() {
  const uint16_t bits = thread_states[gpu::thread()];
  return __builtin_bit_cast(ThreadState, bits);
}

inline void set_state(ThreadState value) {
  thread_states[gpu::thread()] = __builtin_bit_cast(uint16_t, value);
}

inline void set_loop(ThreadState::Loop loop) {
  ThreadState changed = state();
  changed.loop = loop;
  set_state(changed);
}

// The optimiser's own loop for the workers expects these two.
inline uint32_t generic_main_thread() { return (gpu::threads() - 1) & ~(gpu::kWarpSize - 1); }
inline uint32_t generic_workers() {
  return gpu::threads() > gpu::kWarpSize ? gpu::threads() - gpu::kWarpSize : 0;
}

inline uint32_t thread_limit(ThreadState self) {
  if (self.mode == ThreadState::Mode::serial) return 1;
  if (self.mode != ThreadState::Mode::generic) return gpu::threads();
  return generic_workers() > 0 ? generic_workers() : 1;
}

inline uint32_t thread_number(ThreadState self) { return self.is_alone() ? 0 : gpu::thread(); }

inline uint32_t thread_count(ThreadState self) {
  if (self.is_alone()) return 1;
  return self.team == ThreadState::Team::block ? gpu::threads() : team_size;
}

/// A barrier hides all memory from the optimiser, so this tells it the state again.
inline void assume_state(ThreadState known) {
  const uint16_t bits = thread_states[gpu::thread()];
  const auto known_bits = __builtin_bit_cast(uint16_t, known);
  __builtin_assume(bits == known_bits);
}

inline void block_barrier() {
  const ThreadState self = state();
  gpu::aligned_barrier();
  assume_state(self);
}

/// One thread calls it before the barrier that starts a region on a part of the block.
inline void form_team(uint32_t size) {
  team_size = size;
  team_arrivals = 0;
}

// The hardware's barriers count whole warps, so the threads of any other team wait in a loop.
inline void wait_for_part_of_block() {
  const uint32_t size = team_size;
  if (size % gpu::kWarpSize == 0) return gpu::barrier_of_warps(size);
  constexpr uint32_t kOneBarrier = 1U << 16U;
  gpu::fence_block();
  const uint32_t before = __atomic_fetch_add(&team_arrivals, 1, __ATOMIC_RELAXED);
  if (before % kOneBarrier == size - 1)
    __atomic_fetch_add(&team_arrivals, kOneBarrier - size, __ATOMIC_RELAXED);
  while (__atomic_load_n(&team_arrivals, __ATOMIC_RELAXED) / kOneBarrier == before / kOneBarrier) {
  }
  gpu::fence_block();
}

inline void team_barrier(ThreadState self) {
  if (self.team == ThreadState::Team::block) gpu::aligned_barrier();
  if (self.team == ThreadState::Team::part) wait_for_part_of_block();
  assume_state(self);
}

}  // namespace sluice
