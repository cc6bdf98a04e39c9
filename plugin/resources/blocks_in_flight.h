#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>

#include "resources/mark.h"
#include "resources/segments.h"

namespace sluice {

/// A block of memory, with what may still use it once its owner has let go of it.
struct UsedBlock {
  Segments::Block block;
  MarkSet uses = {};
  bool is_exposed = false;  // The program has its address, and may have work of its own on it.
};

/// The blocks that have no owner any more, but that enqueued work still uses. Not thread safe.
class BlocksInFlight {
 public:
  /// It must have a use.
  void add(UsedBlock used);
  /// A block of that size which only the work already in `queue` uses.
  [[nodiscard]] std::optional<UsedBlock> take_behind(TrackedQueue& queue, std::size_t bytes);
  /// Removes those whose uses are known to have finished, and passes each to `receive`.
  void collect(const std::function<void(const UsedBlock&)>& receive);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Without those of exclusive queues, which foreign work may stall.
  [[nodiscard]] std::size_t shared_bytes() const { return shared_bytes_; }
  /// The most that one construct has added since none was in flight.
  [[nodiscard]] std::size_t largest_addition() const { return largest_addition_; }

  /// The oldest use on each shared queue.
  [[nodiscard]] MarkSet next_uses() const;
  [[nodiscard]] MarkSet all_uses() const;

 private:
  void note_removal(const TrackedQueue& queue, const UsedBlock& used);

  // A block is listed under the first of its uses.
  std::unordered_map<TrackedQueue*, std::deque<UsedBlock>> by_queue_;
  std::size_t bytes_ = 0;
  std::size_t shared_bytes_ = 0;
  Mark last_use_;  // The blocks of one construct come together, and with the same mark.
  std::size_t last_addition_ = 0;
  std::size_t largest_addition_ = 0;
};

}  // namespace sluice
