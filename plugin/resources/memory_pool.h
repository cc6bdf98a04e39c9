#pragma once

#include <cstddef>
#include <map>
#include <mutex>

#include "backend/backend.h"
#include "resources/resource_pool.h"

namespace sluice {

class MemoryPool;

/// One allocation from a back end.
class Block : Immovable {
 public:
  /// Throws an Error whose cause is out_of_memory if the back end has none.
  Block(backend::Backend& backend, std::size_t bytes, backend::MemoryKind kind);
  ~Block() { backend_.free(data_, kind_); }

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  backend::Backend& backend_;
  const backend::MemoryKind kind_;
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
  /// Idle large blocks are freed once they exceed `cache_bytes`.
  MemoryPool(backend::Backend& backend, backend::MemoryKind kind, std::size_t cache_bytes)
      : backend_(backend), kind_(kind), cache_bytes_(cache_bytes) {}

  /// Throws an Error whose cause is out_of_memory if there is none.
  [[nodiscard]] Buffer allocate(std::size_t bytes);

  /// Gives the idle blocks of at least `least_bytes` back to the back end.
  void trim(std::size_t least_bytes = 0);

 private:
  friend Buffer;
  ResourcePool<Block>& pool_for(std::size_t block_bytes);
  std::size_t idle_large_bytes();
  void take_back_large(ResourcePool<Block>::Lease block);

  backend::Backend& backend_;
  const backend::MemoryKind kind_;
  const std::size_t cache_bytes_;
  std::mutex mutex_;
  std::map<std::size_t, ResourcePool<Block>> pools_;  // Guarded by mutex_; never erased from.
};

}  // namespace sluice
