#pragma once

#include <map>
#include <mutex>

#include "backend/backend.h"
#include "backend/hsa/agents.h"
#include "support/address.h"

namespace sluice::backend::hsa {

/// The memory of all GPUs and of the host. Thread safe.
class Memory : Immovable {
 public:
  explicit Memory(Agents agents) : agents_(std::move(agents)) {}

  [[nodiscard]] const Agents& agents() const { return agents_; }

  /// Null when the memory is used up. `device` is the number that `classify` gives.
  void* allocate(std::size_t bytes, MemoryKind kind, const Gpu& gpu, std::size_t device);
  /// Host memory that a packet may name as its kernel's arguments. It is never freed.
  std::byte* allocate_for_arguments(std::size_t bytes) const;
  void free(void* memory) noexcept;
  /// False if any of it is known already, or if the runtime refuses.
  bool try_pin(void* memory, std::size_t bytes);
  void unpin(void* memory) noexcept;
  /// What `allocate` has handed out of the GPU's own memory.
  std::size_t bytes_in_use(const Gpu& gpu);

  /// What others have pinned counts as ordinary memory: the runtime itself pins some for the length
  /// of one copy.
  std::optional<KnownMemory> classify(const void* pointer);

  /// One side of a copy, as the runtime wants it.
  struct Side {
    std::byte* address;
    hsa_agent_t agent;
  };
  /// Pinned memory may have another address for the GPUs. What the runtime does not know is taken
  /// for `gpu`'s own, as a loaded image is.
  [[nodiscard]] Side side_of(const void* pointer, const Gpu& gpu);

 private:
  struct Allocation {
    KnownMemory memory;
    hsa_agent_t owner;
    std::byte* for_gpus;
  };

  /// The part of an allocation, or of a pinned range, that begins at the pointer.
  std::optional<Allocation> find_own(const void* pointer);

  void* allocate_from(hsa_amd_memory_pool_t pool, std::size_t bytes, bool is_hosts) const;

  const Agents agents_;
  std::mutex mutex_;
  std::map<Address, Allocation> allocations_;  // With the pinned ranges. Guarded by mutex_.
};

}  // namespace sluice::backend::hsa
