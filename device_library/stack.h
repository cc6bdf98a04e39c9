#pragma once

#include "state.h"

/// Room for the local variables that other threads may use, since no thread can reach another's
/// own stack. The thread that runs a team's sequential code has a stack for them in shared memory.
/// That is thread 0 or the main thread of a generic kernel, and each of the two has its own.
namespace sluice {

inline constexpr size_t kStackAlignment = 16;
inline constexpr size_t kStackBytes = 1024;

struct Stacks {
  alignas(kStackAlignment) char bytes[2][kStackBytes];
};
using StackHeights = uint16_t[2];

SLUICE_SHARED(Stacks) stacks;
/// In units of the alignment. A bare kernel does not reset them, and any value then either lies
/// aligned within the stack or leads to the heap.
SLUICE_SHARED(StackHeights) stack_heights;

inline bool has_stack(ThreadState self) {
  return self.mode != ThreadState::Mode::spmd &&
         (gpu::thread() == 0 || gpu::thread() == generic_main_thread());
}
inline uint32_t own_stack() { return gpu::thread() == 0 ? 0 : 1; }

[[noreturn]] inline void fail_for_heap() {
  gpu::fail("the GPU's heap is full; raise LIBOMPTARGET_HEAP_SIZE");
}

/// Ends the kernel if there is no room.
inline void* take_from_heap(size_t bytes) {
  void* const memory = malloc(bytes);
  if (memory == nullptr) fail_for_heap();
  return memory;
}

}  // namespace sluice
