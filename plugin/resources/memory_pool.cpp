#include "resources/memory_pool.h"

#include <bit>
#include <cstdint>
#include <vector>

namespace sluice {
namespace {

constexpr std::size_t kSmallestBlock = 256;
// The driver's own granule. Smaller blocks are powers of two, larger ones multiples of this.
constexpr std::size_t kLargeBlock = std::size_t{2} << 20;

[[noreturn]] void out_of_memory(std::size_t bytes) {
  throw Error(Error::Cause::out_of_memory, "cannot allocate ", bytes, " bytes");
}

std::size_t block_size_for(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX) out_of_memory(bytes);
  if (bytes <= kLargeBlock) return std::bit_ceil(std::max(bytes, kSmallestBlock));
  return (bytes + kLargeBlock - 1) / kLargeBlock * kLargeBlock;
}

}  // namespace

Block::Block(backend::Backend& backend, std::size_t bytes, backend::MemoryKind kind)
    : backend_(backend),
      kind_(kind),
      size_(bytes),
      data_(static_cast<std::byte*>(backend.allocate(bytes, kind))) {
  if (data_ == nullptr) out_of_memory(bytes);
}

Buffer::~Buffer() {
  if (block_ && block_->size() >= kLargeBlock) {
    or_fatal([this] { pool_->take_back_large(std::move(block_)); });
  }
}

Buffer MemoryPool::allocate(std::size_t bytes) {
  return {this, pool_for(block_size_for(bytes)).acquire()};
}

void MemoryPool::trim(std::size_t least_bytes) {
  std::vector<ResourcePool<Block>*> pools;
  {
    const std::lock_guard lock(mutex_);
    for (auto at = pools_.lower_bound(least_bytes); at != pools_.end(); ++at) {
      pools.push_back(&at->second);
    }
  }
  backend_.unless_gated([&] {
    for (ResourcePool<Block>* pool : pools) pool->trim();
  });
}

ResourcePool<Block>& MemoryPool::pool_for(std::size_t block_bytes) {
  const auto create = [this, block_bytes] {
    return std::make_unique<Block>(backend_, block_bytes, kind_);
  };
  // Doubling stops at a large block's worth, so that little memory lies unused.
  const std::size_t largest_step = kLargeBlock / block_bytes;
  const std::lock_guard lock(mutex_);
  return pools_.try_emplace(block_bytes, create, largest_step).first->second;
}

std::size_t MemoryPool::idle_large_bytes() {
  std::size_t bytes = 0;
  const std::lock_guard lock(mutex_);
  for (auto at = pools_.lower_bound(kLargeBlock); at != pools_.end(); ++at) {
    bytes += at->first * at->second.idle();
  }
  return bytes;
}

void MemoryPool::take_back_large(ResourcePool<Block>::Lease block) {
  const std::size_t bytes = block->size();
  // The newest block is the likeliest to be wanted again, so the others make room for it.
  if (bytes <= cache_bytes_ && idle_large_bytes() + bytes > cache_bytes_) trim(kLargeBlock);
  block = {};
  if (bytes > cache_bytes_) trim(bytes);
}

}  // namespace sluice
