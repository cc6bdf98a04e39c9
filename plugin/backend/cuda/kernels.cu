// The back end's own kernels, for copies that should not go through the GPU's copy engine.
#include <cstdint>

#include "backend/store_words.h"

using sluice::backend::kStoreIsIndirect;
using sluice::backend::kStoreWords;

namespace {

template <class Visit>
__device__ void for_each_index(std::size_t count, const Visit& visit) {
  const std::size_t threads = gridDim.x * std::size_t{blockDim.x};
  for (std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x; i < count; i += threads)
    visit(i);
}

// Volatile, as the host may have written the source since an earlier kernel read it.
template <class Unit>
__device__ void copy(void* to, const void* from, std::size_t bytes) {
  for_each_index(bytes / sizeof(Unit), [&](std::size_t i) {
    static_cast<Unit*>(to)[i] = static_cast<const volatile Unit*>(from)[i];
  });
}

}  // namespace

struct StoreList {
  std::uint64_t words[kStoreWords];
};

extern "C" __global__ void sluice_copy(void* to, const void* from, std::size_t bytes) {
  const auto bits = reinterpret_cast<std::size_t>(to) | reinterpret_cast<std::size_t>(from) | bytes;
  bits % 8 == 0 ? copy<std::uint64_t>(to, from, bytes) : copy<std::uint8_t>(to, from, bytes);
}

extern "C" __global__ void sluice_fill(std::uint8_t* to, std::uint64_t value, std::size_t bytes) {
  for_each_index(bytes, [&](std::size_t i) { to[i] = static_cast<std::uint8_t>(value); });
}

// For one team.
extern "C" __global__ void sluice_store(const StoreList list) {
  for (unsigned at = 0; at + 2 <= kStoreWords && list.words[at] != 0;) {
    auto* const to = reinterpret_cast<std::uint8_t*>(list.words[at]);
    const auto bytes = static_cast<unsigned>(list.words[at + 1]);
    const bool is_indirect = (list.words[at + 1] & kStoreIsIndirect) != 0;
    at += 2;
    for (unsigned i = threadIdx.x; i < bytes; i += blockDim.x) {
      to[i] = is_indirect ? reinterpret_cast<const std::uint8_t*>(list.words[at])[i]
                          : static_cast<std::uint8_t>(list.words[at + (i / 8)] >> (8 * (i % 8)));
    }
    at += is_indirect ? 1 : (bytes + 7) / 8;
    __syncthreads();  // The next store may overwrite this one.
  }
}
