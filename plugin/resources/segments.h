#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "support/lifetime.h"

namespace sluice {

/// The layout of a memory pool. A segment is one allocation from a back end: either a slab, which
/// is cut into small blocks of one size, or a single large block. Not thread safe.
class Segments : Immovable {
  struct Segment;
  using List = std::list<Segment>;

 public:
  struct Size {
    std::size_t block;
    std::size_t segment;  // Of a new one for that block.
  };

  class Block {
   public:
    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] bool shares_segment_with(const Block& other) const {
      return segment_ == other.segment_;
    }

   private:
    friend Segments;
    List::iterator segment_;
    std::byte* data_ = nullptr;
  };

  /// `capacity` is the most memory that there could be. Slabs, and the waste of large blocks in
  /// larger segments, stay a small share of it, lest they crowd out what would fit.
  explicit Segments(std::size_t capacity);

  /// `bytes` must not exceed PTRDIFF_MAX. A small block is aligned to its size, or as its slab is.
  [[nodiscard]] Size size_for(std::size_t bytes) const;

  /// From a slab that has room, or the smallest idle segment that is large enough.
  [[nodiscard]] std::optional<Block> try_take(Size size);
  /// Adds a segment, and takes its first block.
  [[nodiscard]] Block add(std::byte* memory, Size size);
  void put_back(Block block);

  /// Whether no other block of its segment is taken.
  [[nodiscard]] static bool is_alone(Block block);
  [[nodiscard]] bool any_idle() const { return !idle_.empty(); }
  /// Removes the segment that has been idle longest, or first one of over `most_bytes`.
  [[nodiscard]] std::span<std::byte> remove_idle(std::size_t most_bytes);

  /// Calls `visit` with the memory of each, idle or not.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [address, segment] : by_address_) visit(segment->memory);
  }

  /// From that address to the end of its block. Empty if it lies in no segment.
  [[nodiscard]] std::optional<std::size_t> bytes_left_in_block(const void* address) const;

 private:
  using BySize = std::multimap<std::size_t, List::iterator>;

  struct Segment {
    std::span<std::byte> memory;
    bool is_slab = false;
    std::size_t block_bytes = 0;
    std::size_t taken = 0;
    // A slab is cut from the front, so that blocks which are taken together adjoin.
    std::size_t cut_bytes = 0;
    std::vector<std::byte*> returned = {};
    BySize::iterator entry_by_size = {};  // Of a large one, while it is idle.

    [[nodiscard]] bool is_full() const { return returned.empty() && cut_bytes == memory.size(); }
  };

  struct ByAddress {
    bool operator()(List::iterator left, List::iterator right) const {
      return std::less()(left->memory.data(), right->memory.data());
    }
  };
  using Slabs = std::set<List::iterator, ByAddress>;

  Block take_from(List::iterator segment, std::size_t bytes);

  const std::size_t largest_slab_;
  const std::size_t most_waste_;
  std::size_t waste_ = 0;

  List busy_;
  List idle_;  // Oldest first.
  std::map<const std::byte*, List::iterator> by_address_;
  std::map<std::size_t, Slabs> slabs_with_room_;  // By the size of their blocks.
  BySize idle_by_size_;                           // Without the slabs.
};

inline std::size_t Segments::Block::bytes() const { return segment_->block_bytes; }

}  // namespace sluice
