#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "backend/backend.h"
#include "resources/resource_pool.h"

namespace sluice {

class MemoryPool;

/// One allocation from a back end.
class Block : Immovable {
 public:
  /// Throws an Error whose cause is out_of_memory if the back end has none, or the pool is at its
  /// limit.
  Block(MemoryPool& pool, std::size_t bytes);
  ~Block();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  MemoryPool& pool_;
  const std::size_t size_;
  std::byte* const data_;
};

/// Memory on loan. The next borrower may overwrite it at once, so it must outlive the work that
/// uses it.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer();

  [[nodiscard]] std::byte* data() const { return block_->data(); }

 private:
  friend MemoryPool;
  Buffer(MemoryPool* pool, ResourcePool<Block>::Lease block)
      : pool_(pool), block_(std::move(block)) {}

  MemoryPool* pool_ = nullptr;
  ResourcePool<Block>::Lease block_;
};

/// Memory of one kind, in a ResourcePool for each size class, because freeing memory can wait for
/// the whole device.
class MemoryPool : Immovable {
 public:
  /// Idle large blocks are freed once they exceed `cache_bytes`. It never holds over `most_bytes`.
  MemoryPool(backend::Backend& backend, backend::MemoryKind kind, std::size_t cache_bytes,
             std::size_t most_bytes = SIZE_MAX)
      : backend_(backend), kind_(kind), cache_bytes_(cache_bytes), most_bytes_(most_bytes) {}

  /// Throws an Error whose cause is out_of_memory if there is none.
  [[nodiscard]] Buffer allocate(std::size_t bytes);

  /// Empty unless a block of the right size is idle.
  [[nodiscard]] std::optional<Buffer> try_reuse(std::size_t bytes);

  /// Idle and lent together.
  [[nodiscard]] std::size_t held_bytes() const {
    return held_bytes_.load(std::memory_order_relaxed);
  }
  [[nodiscard]] std::size_t lent_bytes();
  /// How much more it could get.
  [[nodiscard]] std::size_t free_bytes() const;

  /// Gives the idle blocks of at least `least_bytes` back to the back end.
  void trim(std::size_t least_bytes = 0);

 private:
  friend Block;
  friend Buffer;
  ResourcePool<Block>& pool_for(std::size_t block_bytes);
  std::byte* take_from_backend(std::size_t bytes);
  std::size_t idle_bytes(std::size_t least_block_bytes);
  void take_back_large(ResourcePool<Block>::Lease block);

  backend::Backend& backend_;
  const backend::MemoryKind kind_;
  const std::size_t cache_bytes_;
  const std::size_t most_bytes_;
  std::atomic<std::size_t> held_bytes_{0};  // Relaxed: it publishes nothing.
  std::mutex mutex_;
  std::map<std::size_t, ResourcePool<Block>> pools_;  // Guarded by mutex_; never erased from.
};

}  // namespace sluice
