#include "backend/hsa/pools.h"

#include <algorithm>
#include <bit>

#include "backend/hsa/faults.h"

namespace sluice::backend::hsa {

Signal SignalPool::take() {
  hsa_signal_t signal{};
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    check(api().hsa_signal_create(1, 0, nullptr, &signal), "creating a signal");
    watch_for_failure(signal);
  } else {
    signal = idle_.back();
    idle_.pop_back();
    lock.unlock();
    api().hsa_signal_store_screlease(signal, 1);
  }
  return {new hsa_signal_t(signal), [this](const hsa_signal_t* returned) {
            const std::unique_ptr<const hsa_signal_t> owned(returned);
            const std::lock_guard own_lock(mutex_);
            idle_.push_back(*returned);
          }};
}

std::shared_ptr<std::byte> ArgumentPool::take(std::size_t bytes) {
  constexpr std::size_t kLeastBytes = 512;
  constexpr std::size_t kSlabBytes = std::size_t{64} << 10U;
  const std::size_t size = std::bit_ceil(std::max(bytes, kLeastBytes));
  const std::lock_guard lock(mutex_);
  std::vector<std::byte*>& idle = idle_[size];
  if (idle.empty()) {
    const std::size_t slab_bytes = std::max(size, kSlabBytes);
    std::byte* const slab = memory_.allocate_for_arguments(slab_bytes);
    for (std::size_t offset = 0; offset < slab_bytes; offset += size) idle.push_back(slab + offset);
  }
  std::byte* const taken = idle.back();
  idle.pop_back();
  return {taken, [this, &idle](std::byte* returned) {
            const std::lock_guard own_lock(mutex_);
            idle.push_back(returned);
          }};
}

}  // namespace sluice::backend::hsa
