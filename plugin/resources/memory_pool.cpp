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

Block::Block(MemoryPool& pool, std::size_t bytes)
    : pool_(pool), size_(bytes), data_(pool.take_from_backend(bytes)) {}

Block::~Block() {
  pool_.backend_.free(data_, pool_.kind_);
  pool_.held_bytes_.fetch_sub(size_, std::memory_order_relaxed);
}

Buffer::~Buffer() {
  if (block_ && block_->size() >= kLargeBlock) {
    or_fatal([this] { pool_->take_back_large(std::move(block_)); });
  }
}

Buffer MemoryPool::allocate(std::size_t bytes) {
  return {this, pool_for(block_size_for(bytes)).acquire()};
}

std::optional<Buffer> MemoryPool::try_reuse(std::size_t bytes) {
  auto block = pool_for(block_size_for(bytes)).try_acquire();
  if (!block) return std::nullopt;
  return Buffer(this, std::move(block));
}

std::size_t MemoryPool::lent_bytes() {
  const std::size_t held = held_bytes();
  return held - std::min(held, idle_bytes(0));
}

std::size_t MemoryPool::free_bytes() const {
  return std::min(backend_.free_bytes(kind_), most_bytes_ - held_bytes());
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
  const auto create = [this, block_bytes] { return std::make_unique<Block>(*this, block_bytes); };
  // Doubling stops at a large block's worth, so that little memory lies unused.
  const std::size_t largest_step = kLargeBlock / block_bytes;
  const std::lock_guard lock(mutex_);
  return pools_.try_emplace(block_bytes, create, largest_step).first->second;
}

std::byte* MemoryPool::take_from_backend(std::size_t bytes) {
  std::size_t held = held_bytes();
  do {
    if (bytes > most_bytes_ - held) out_of_memory(bytes);
  } while (!held_bytes_.compare_exchange_weak(held, held + bytes, std::memory_order_relaxed));
  if (void* const memory = backend_.allocate(bytes, kind_)) return static_cast<std::byte*>(memory);
  held_bytes_.fetch_sub(bytes, std::memory_order_relaxed);
  out_of_memory(bytes);
}

std::size_t MemoryPool::idle_bytes(std::size_t least_block_bytes) {
  std::size_t bytes = 0;
  const std::lock_guard lock(mutex_);
  for (auto at = pools_.lower_bound(least_block_bytes); at != pools_.end(); ++at) {
    bytes += at->first * at->second.idle();
  }
  return bytes;
}

void MemoryPool::take_back_large(ResourcePool<Block>::Lease block) {
  const std::size_t bytes = block->size();
  // The newest block is the likeliest to be wanted again, so the others make room for it.
  if (bytes <= cache_bytes_ && idle_bytes(kLargeBlock) + bytes > cache_bytes_) trim(kLargeBlock);
  block = {};
  if (bytes > cache_bytes_) trim(bytes);
}

}  // namespace sluice
