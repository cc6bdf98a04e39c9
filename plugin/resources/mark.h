#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sluice {

class TrackedQueue;

/// A position in a queue: its first `count` operations. Making one costs no event.
/// The default mark has always been reached.
struct Mark {
  TrackedQueue* queue = nullptr;
  std::uint64_t count = 0;

  /// From what is known already.
  [[nodiscard]] bool known_reached() const;
  /// Asks the device if need be, without blocking.
  [[nodiscard]] bool reached() const;
  /// Blocks until it is reached.
  void wait() const;
  /// Blocks without a first query, which would be in vain for work that was only just enqueued.
  void wait_without_asking() const;
  /// How many operations before it, itself included, are not known to have finished.
  [[nodiscard]] std::uint64_t distance() const;

  /// Says that someone may wait for exactly this position, and not for what the queue gets next.
  void protect() const;

  bool operator==(const Mark&) const = default;
};

/// The furthest mark of each queue. Not thread safe.
class MarkSet {
 public:
  void add(Mark mark);
  [[nodiscard]] bool covers(Mark mark) const;
  void drop_known_reached();
  void clear() { marks_.clear(); }

  [[nodiscard]] bool empty() const { return marks_.empty(); }
  [[nodiscard]] std::size_t size() const { return marks_.size(); }
  [[nodiscard]] auto begin() const { return marks_.begin(); }
  [[nodiscard]] auto end() const { return marks_.end(); }

 private:
  std::vector<Mark> marks_;
  std::size_t next_ = 0;  // Queues are mostly used in rotation, so this is where to look first.
};

}  // namespace sluice
