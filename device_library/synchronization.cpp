// Barriers, the constructs that one thread runs, and mutual exclusion.
#include "state.h"

namespace sluice {
namespace {

// A lock is a word that is zero while it is free. It is atomic and relaxed, between fences.

/// Has the owner's mark, plus how often the owner has set it.
using NestLock = uint64_t;
constexpr uint32_t kCountBits = 22;

NestLock own_mark() {
  return ((uint64_t{gpu::block()} * gpu::kMostThreads) + gpu::thread()) << kCountBits;
}

template <class Word>
bool try_acquire(Word* lock, Word value) {
  Word free = 0;
  if (!__atomic_compare_exchange_n(lock, &free, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return false;
  gpu::fence_device();
  return true;
}

// The threads of a warp advance independently, so the owner is never stuck behind one that spins.
void acquire(uint32_t* lock) {
  while (!try_acquire(lock, 1U)) {
  }
}

template <class Word>
void release(Word* lock) {
  gpu::fence_device();
  __atomic_store_n(lock, 0, __ATOMIC_RELAXED);
}

}  // namespace

SLUICE_ENTRY void __kmpc_barrier(Location /*location*/, uint32_t /*thread*/) {
  team_barrier(state());
}
SLUICE_ENTRY void __kmpc_flush(Location /*location*/) { __nvvm_membar_sys(); }

// Cancellation is off, as it is by default on the host.
SLUICE_ENTRY int32_t __kmpc_cancel(Location /*location*/, uint32_t /*thread*/, int32_t /*kind*/) {
  return 0;
}
SLUICE_ENTRY int32_t __kmpc_cancellationpoint(Location /*location*/, uint32_t /*thread*/,
                                              int32_t /*kind*/) {
  return 0;
}
SLUICE_ENTRY int32_t __kmpc_cancel_barrier(Location location, uint32_t thread) {
  __kmpc_barrier(location, thread);
  return 0;
}

SLUICE_ENTRY int32_t __kmpc_masked(Location /*location*/, uint32_t /*thread*/, uint32_t filter) {
  return thread_number(state()) == filter ? 1 : 0;
}
SLUICE_ENTRY int32_t __kmpc_master(Location location, uint32_t thread) {
  return __kmpc_masked(location, thread, 0);
}
SLUICE_ENTRY int32_t __kmpc_single(Location location, uint32_t thread) {
  return __kmpc_masked(location, thread, 0);
}
SLUICE_ENTRY void __kmpc_end_masked(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY void __kmpc_end_master(Location /*location*/, uint32_t /*thread*/) {}
SLUICE_ENTRY void __kmpc_end_single(Location /*location*/, uint32_t /*thread*/) {}

// Clang lets the lanes of a warp enter a critical section in turn, with these two.
SLUICE_ENTRY uint64_t __kmpc_warp_active_thread_mask() { return __nvvm_activemask(); }
SLUICE_ENTRY void __kmpc_syncwarp(uint64_t lanes) {
  __nvvm_bar_warp_sync(static_cast<uint32_t>(lanes));
}

SLUICE_ENTRY void __kmpc_critical(Location /*location*/, uint32_t /*thread*/, uint32_t* lock) {
  acquire(lock);
}
SLUICE_ENTRY void __kmpc_critical_with_hint(Location /*location*/, uint32_t /*thread*/,
                                            uint32_t* lock, uint32_t /*hint*/) {
  acquire(lock);
}
SLUICE_ENTRY void __kmpc_end_critical(Location /*location*/, uint32_t /*thread*/, uint32_t* lock) {
  release(lock);
}

SLUICE_ENTRY void omp_init_lock(uint32_t* lock) { *lock = 0; }
SLUICE_ENTRY void omp_init_lock_with_hint(uint32_t* lock, uint32_t /*hint*/) { *lock = 0; }
SLUICE_ENTRY void omp_destroy_lock(uint32_t* /*lock*/) {}
SLUICE_ENTRY int omp_test_lock(uint32_t* lock) { return try_acquire(lock, 1U) ? 1 : 0; }
SLUICE_ENTRY void omp_set_lock(uint32_t* lock) { acquire(lock); }
SLUICE_ENTRY void omp_unset_lock(uint32_t* lock) { release(lock); }

SLUICE_ENTRY void omp_init_nest_lock(NestLock* lock) { *lock = 0; }
SLUICE_ENTRY void omp_init_nest_lock_with_hint(NestLock* lock, uint32_t /*hint*/) { *lock = 0; }
SLUICE_ENTRY void omp_destroy_nest_lock(NestLock* /*lock*/) {}

SLUICE_ENTRY int omp_test_nest_lock(NestLock* lock) {
  const NestLock count = __atomic_load_n(lock, __ATOMIC_RELAXED) - own_mark();
  if (count == 0 || count >= NestLock{1} << kCountBits)
    return try_acquire(lock, own_mark() + 1) ? 1 : 0;
  __atomic_store_n(lock, own_mark() + count + 1, __ATOMIC_RELAXED);
  return static_cast<int>(count + 1);
}

SLUICE_ENTRY void omp_set_nest_lock(NestLock* lock) {
  while (omp_test_nest_lock(lock) == 0) {
  }
}

SLUICE_ENTRY void omp_unset_nest_lock(NestLock* lock) {
  const NestLock lower = __atomic_load_n(lock, __ATOMIC_RELAXED) - 1;
  lower == own_mark() ? release(lock) : __atomic_store_n(lock, lower, __ATOMIC_RELAXED);
}

}  // namespace sluice
