// LLVM's `ompx_` routines, which expose the hardware as CUDA does. They also work in bare kernels.
#include "gpu.h"

namespace sluice {
namespace {

int by_dimension(int dimension, int x, int y, int z) {
  if (dimension == 0) return x;
  return dimension == 1 ? y : z;
}

template <class Bits, class Value>
Value shuffle_value(uint64_t lanes, Value value, unsigned distance, int width) {
  return __builtin_bit_cast(
      Value, gpu::shuffle_down(static_cast<uint32_t>(lanes), __builtin_bit_cast(Bits, value),
                               distance, static_cast<uint32_t>(width)));
}

}  // namespace

#define SLUICE_BY_DIMENSION(name, hardware_name)                               \
  SLUICE_ENTRY int name(int dimension) {                                       \
    return by_dimension(dimension, __nvvm_read_ptx_sreg_##hardware_name##_x(), \
                        __nvvm_read_ptx_sreg_##hardware_name##_y(),            \
                        __nvvm_read_ptx_sreg_##hardware_name##_z());           \
  }
SLUICE_BY_DIMENSION(ompx_thread_id, tid)
SLUICE_BY_DIMENSION(ompx_block_dim, ntid)
SLUICE_BY_DIMENSION(ompx_block_id, ctaid)
SLUICE_BY_DIMENSION(ompx_grid_dim, nctaid)

// A barrier orders the block's memory in any case.
SLUICE_ENTRY void ompx_sync_block(int /*ordering*/) { gpu::aligned_barrier(); }
SLUICE_ENTRY void ompx_sync_block_acq_rel() { gpu::aligned_barrier(); }
SLUICE_ENTRY void ompx_sync_block_divergent(int /*ordering*/) { gpu::divergent_barrier(); }

SLUICE_ENTRY uint64_t ompx_ballot_sync(uint64_t lanes, int vote) {
  return __nvvm_vote_ballot_sync(static_cast<uint32_t>(lanes), vote != 0);
}

#define SLUICE_SHUFFLE(name, Value, Bits)                                              \
  SLUICE_ENTRY Value name(uint64_t lanes, Value value, unsigned distance, int width) { \
    return shuffle_value<Bits>(lanes, value, distance, width);                         \
  }
SLUICE_SHUFFLE(ompx_shfl_down_sync_i, int, int32_t)
SLUICE_SHUFFLE(ompx_shfl_down_sync_f, float, int32_t)
SLUICE_SHUFFLE(ompx_shfl_down_sync_l, long, int64_t)
SLUICE_SHUFFLE(ompx_shfl_down_sync_d, double, int64_t)

}  // namespace sluice
