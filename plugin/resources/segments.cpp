#include "resources/segments.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "support/address.h"

namespace sluice {
namespace {

// The driver's own granule. Smaller blocks are powers of two, larger ones multiples of this.
constexpr std::size_t kGranule = std::size_t{2} << 20;
constexpr std::size_t kSmallestBlock = 32;
constexpr std::size_t kSmallestSlab = std::size_t{64} << 10;
constexpr std::size_t kBlocksPerSlab = 32;

}  // namespace

Segments::Segments(std::size_t capacity)
    : largest_slab_(std::min(kGranule, std::bit_floor(capacity / 64))),
      most_waste_(capacity / 128) {}

Segments::Size Segments::size_for(std::size_t bytes) const {
  if (bytes > kGranule) {
    const std::size_t block = (bytes + kGranule - 1) / kGranule * kGranule;
    return {block, block};
  }
  const std::size_t block = std::bit_ceil(std::max(bytes, kSmallestBlock));
  const std::size_t slab = std::min(std::max(kBlocksPerSlab * block, kSmallestSlab), largest_slab_);
  return {block, std::max(block, slab)};
}

std::optional<Segments::Block> Segments::try_take(Size size) {
  if (size.block < size.segment) {
    const Slabs& slabs = slabs_with_room_[size.block];
    if (slabs.empty()) return std::nullopt;
    return take_from(*slabs.begin(), size.block);
  }
  const auto best = idle_by_size_.lower_bound(size.block);
  if (best == idle_by_size_.end()) return std::nullopt;
  if (best->first - size.block > std::min(size.block / 2, most_waste_ - waste_))
    return std::nullopt;
  const List::iterator segment = best->second;
  idle_by_size_.erase(best);
  return take_from(segment, size.block);
}

Segments::Block Segments::add(std::byte* memory, Size size) {
  const auto segment = idle_.insert(
      idle_.end(), {.memory = {memory, size.segment}, .is_slab = size.block < size.segment});
  by_address_.emplace(memory, segment);
  if (segment->is_slab) slabs_with_room_[size.block].insert(segment);
  return take_from(segment, size.block);
}

Segments::Block Segments::take_from(List::iterator segment, std::size_t bytes) {
  assert(segment->is_slab ? !segment->is_full() : segment->taken == 0);
  if (segment->taken++ == 0) {
    busy_.splice(busy_.end(), idle_, segment);
    segment->block_bytes = bytes;
  }
  Block block;
  block.segment_ = segment;
  if (segment->returned.empty()) {
    block.data_ = segment->memory.data() + segment->cut_bytes;
    segment->cut_bytes += bytes;
  } else {
    block.data_ = segment->returned.back();
    segment->returned.pop_back();
  }
  if (!segment->is_slab) {
    waste_ += segment->memory.size() - bytes;
  } else if (segment->is_full()) {
    slabs_with_room_[bytes].erase(segment);
  }
  return block;
}

void Segments::put_back(Block block) {
  const List::iterator segment = block.segment_;
  assert(segment->taken > 0);
  if (!segment->is_slab) {
    waste_ -= segment->memory.size() - segment->block_bytes;
    segment->entry_by_size = idle_by_size_.emplace(segment->memory.size(), segment);
  } else if (segment->is_full()) {
    slabs_with_room_[segment->block_bytes].insert(segment);
  }
  if (--segment->taken > 0) {
    segment->returned.push_back(block.data_);
    return;
  }
  segment->returned.clear();
  segment->cut_bytes = 0;
  idle_.splice(idle_.end(), busy_, segment);
}

bool Segments::is_alone(Block block) { return block.segment_->taken == 1; }

std::span<std::byte> Segments::remove_idle(std::size_t most_bytes) {
  const auto oversized = idle_by_size_.upper_bound(most_bytes);
  const auto segment = oversized != idle_by_size_.end() ? oversized->second : idle_.begin();
  assert(segment->taken == 0);
  const std::span<std::byte> memory = segment->memory;
  if (segment->is_slab) {
    slabs_with_room_[segment->block_bytes].erase(segment);
  } else {
    idle_by_size_.erase(segment->entry_by_size);
  }
  by_address_.erase(memory.data());
  idle_.erase(segment);
  return memory;
}

std::optional<std::size_t> Segments::bytes_left_in_block(const void* address) const {
  const auto next = by_address_.upper_bound(static_cast<const std::byte*>(address));
  if (next == by_address_.begin()) return std::nullopt;
  const Segment& segment = *std::prev(next)->second;
  const std::size_t offset = address_of(address) - address_of(segment.memory.data());
  if (offset >= segment.memory.size()) return std::nullopt;
  return segment.block_bytes - (offset % segment.block_bytes);
}

}  // namespace sluice
