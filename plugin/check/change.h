#pragma once

#include <memory>
#include <vector>

#include "check/snapshot.h"

namespace sluice::check {

/// Evenly spaced rows of memory, of which there is usually one.
struct Rows {
  Address begin = 0;
  std::size_t bytes = 0;
  std::size_t count = 1;
  std::size_t pitch = 0;

  [[nodiscard]] Address start_of(std::size_t row) const { return begin + (row * pitch); }
  [[nodiscard]] Address end() const { return start_of(count - 1) + bytes; }
  /// Gaps between the rows count.
  [[nodiscard]] bool overlaps(Address first, Address last) const {
    return begin < last && first < end();
  }
  /// For an address between the first and the end.
  [[nodiscard]] bool has(Address byte) const {
    return count == 1 || pitch <= bytes || (byte - begin) % pitch < bytes;
  }
  bool operator==(const Rows&) const = default;
};

/// The bytes that a construct gave new values. A write of the old value cannot be seen.
class Change {
 public:
  Change() = default;
  /// `after` was taken with `before` as the earlier one. Both have the gaps between the rows, where
  /// no change counts.
  Change(const Rows& rows, const Snapshot& before, const Snapshot& after);

  [[nodiscard]] bool empty() const { return pieces_.empty(); }
  [[nodiscard]] std::size_t kept_bytes() const;
  /// Whether it begins no later than the other and ends no earlier, to the word.
  [[nodiscard]] bool spans(const Change& other) const;
  [[nodiscard]] bool is_in(const Rows& rows) const;
  [[nodiscard]] bool overlaps(const Change& other) const;

  /// Undoes it where that snapshot of the memory at `begin` has it, and makes it where not.
  void toggle(Address begin, Snapshot& snapshot) const;

 private:
  /// The part of it that lies in one chunk.
  struct Piece {
    Address chunk;
    Address begin;  // The first byte that differs.
    Address end;
    std::shared_ptr<const Snapshot::Chunk> before;
    std::shared_ptr<const Snapshot::Chunk> after;
  };

  /// Whether `test(piece, byte)` holds for any changed byte from `begin` up to `end`.
  template <class Test>
  bool any_between(Address begin, Address end, const Test& test) const;

  Rows rows_;
  std::vector<Piece> pieces_;  // In order of address.
};

}  // namespace sluice::check
