#pragma once

#include <stddef.h>
#include <stdint.h>

/// A function that compiled code calls. Inlined, most of it folds away.
#define SLUICE_ENTRY extern "C" [[gnu::always_inline, gnu::visibility("hidden")]]
/// One that is too long to repeat at each call.
#define SLUICE_LONG_ENTRY extern "C" [[gnu::noinline, gnu::visibility("hidden")]]

// The CUDA driver supplies these.
extern "C" {
void* malloc(size_t bytes);
void free(void* memory);
int vprintf(const char* format, void* arguments);
[[noreturn]] void __assertfail(const char* condition, const char* file, unsigned line,
                               const char* function, size_t character_bytes);
}

/// What the library needs of the hardware. A *block* is the hardware's group of threads, on which
/// one team runs.
namespace sluice::gpu {

inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kMostThreads = 1024;

inline uint32_t thread() { return static_cast<uint32_t>(__nvvm_read_ptx_sreg_tid_x()); }
inline uint32_t threads() { return static_cast<uint32_t>(__nvvm_read_ptx_sreg_ntid_x()); }
inline uint32_t block() { return static_cast<uint32_t>(__nvvm_read_ptx_sreg_ctaid_x()); }
inline uint32_t blocks() { return static_cast<uint32_t>(__nvvm_read_ptx_sreg_nctaid_x()); }

// A barrier waits for the threads of the block that have not ended, and orders their memory.

/// For where all threads run the same instruction.
inline void aligned_barrier() { __syncthreads(); }
/// The same. Returns whether any thread passed true.
inline bool aligned_voting_barrier(bool vote) { return __nvvm_bar0_or(vote ? 1 : 0) != 0; }
/// For where they may be in different places, even within a warp.
inline void divergent_barrier() { __nvvm_barrier_sync(0); }
/// For only the warps that have so many threads in all. It never meets the other barriers.
inline void barrier_of_warps(uint32_t threads) { __nvvm_barrier_sync_cnt(1, threads); }

inline void fence_block() { __nvvm_membar_cta(); }
inline void fence_device() { __nvvm_membar_gl(); }

/// The value of the lane that is `distance` higher. Exactly the `lanes` have to call it.
inline int32_t shuffle_down(uint32_t lanes, int32_t value, uint32_t distance,
                            uint32_t width = kWarpSize) {
  const uint32_t bounds = ((kWarpSize - width) << 8U) | (kWarpSize - 1);
  return __nvvm_shfl_sync_down_i32(lanes, value, static_cast<int>(distance),
                                   static_cast<int>(bounds));
}

inline int64_t shuffle_down(uint32_t lanes, int64_t value, uint32_t distance,
                            uint32_t width = kWarpSize) {
  const auto half = [&](int64_t bits) -> uint64_t {
    return static_cast<uint32_t>(shuffle_down(lanes, static_cast<int32_t>(bits), distance, width));
  };
  const uint64_t low = half(value);
  return static_cast<int64_t>(low | (half(value >> 32U) << 32U));
}

/// The same value, about which the optimiser then knows nothing.
template <class Value>
Value opaque(Value value) {
  // NOLINTNEXTLINE(bugprone-branch-clone): they differ in the kind of register.
  if constexpr (sizeof(Value) == sizeof(uint32_t)) {
    asm("" : "+r"(value));
  } else {
    asm("" : "+l"(value));
  }
  return value;
}

/// Atomic and relaxed. A device that has failed runs nothing more, so it is never reset.
[[gnu::weak]] uint32_t has_failed;

/// Ends the kernel, and has the driver print the message once. It avoids `vprintf`, as an image
/// that can print does not run ahead.
[[noreturn, gnu::noinline, gnu::cold]] inline void fail(const char* message) {
  while (__atomic_exchange_n(&has_failed, 1, __ATOMIC_RELAXED) != 0) {
  }
  __assertfail(message, "Sluice's device library", 0, "", 1);
}

}  // namespace sluice::gpu
