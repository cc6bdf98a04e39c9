#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "device/device.h"
#include "device/run_ahead.h"
#include "support/address.h"

namespace sluice {

/// The memory that the program allocates or pins itself, on all devices. It is known by address
/// alone, because libomp's allocators free on whichever device is then the default. Thread safe.
class ProgramMemory : Immovable {
 public:
  /// Null if there is not enough.
  [[nodiscard]] void* allocate(Device& device, std::size_t bytes, backend::MemoryKind kind);
  /// False if that is not a live allocation.
  [[nodiscard]] bool try_free(void* memory);

  /// Whether there is shared memory, which any kernel may reach through a stored pointer.
  [[nodiscard]] bool any_shared() const { return shared_.load(std::memory_order_relaxed) > 0; }

  /// Pins the range until a matching `unpin`. One that lies within a pinned range only counts.
  /// Throws an Error whose cause is bad_argument if it cannot be pinned.
  void pin(Device& device, void* memory, std::size_t bytes);
  /// Ignores memory that `pin` did not pin.
  void unpin(void* memory);

 private:
  // Any kernel may reach pinned or shared memory through a stored pointer.
  struct Allocation {
    Buffer buffer;
    backend::MemoryKind kind;
    Device* device;
    std::size_t bytes;
    std::optional<run_ahead::Obstacle> obstacle = std::nullopt;
  };
  struct Pin {
    Address begin;
    backend::Backend* backend;
    std::size_t count;
    run_ahead::Obstacle obstacle{run_ahead::Reason::host_memory};
  };

  // Relaxed: a kernel can use an allocation only if the program has ordered the two.
  std::atomic<std::size_t> shared_{0};
  std::mutex allocations_mutex_;
  std::unordered_map<void*, Allocation> allocations_;  // Guarded by allocations_mutex_.
  std::mutex pins_mutex_;
  std::map<Address, Pin> pins_by_end_;  // Guarded by pins_mutex_.
};

}  // namespace sluice
