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

// Each barrier waits for all threads of the block that have not ended, and orders their memory.

/// For where all threads run the same instruction.
inline void aligned_barrier() { __syncthreads(); }
/// The same. Returns whether any thread passed true.
inline bool aligned_voting_barrier(bool vote) { return __nvvm_bar0_or(vote ? 1 : 0) != 0; }
/// For where they may be in different places, even within a warp.
inline void divergent_barrier() { __nvvm_barrier_sync(0); }
/// Like `divergent_barrier`, but never meets that one. Returns whether any thread passed true.
inline bool voting_barrier(bool vote) {
  uint32_t any = 0;
  asm volatile(
      "{ .reg .pred %%vote; setp.ne.u32 %%vote, %1, 0; barrier.red.or.pred %%vote, 1, %%vote; "
      "selp.u32 %0, 1, 0, %%vote; }"
      : "=r"(any)
      : "r"(uint32_t{vote})
      : "memory");
  return any != 0;
}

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

/// Ends the kernel, and has the driver print the message. It avoids `vprintf`, as an image that
/// can print does not run ahead.
[[noreturn]] inline void fail(const char* message) {
  __assertfail(message, "Sluice's device library", 0, "", 1);
}

}  // namespace sluice::gpu
