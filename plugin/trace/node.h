#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "trace/json.h"
#include "trace/trace.h"

namespace sluice::trace {

/// Nanoseconds since Sluice was loaded.
using Time = std::int64_t;

struct Track {
  std::uint64_t process = 0;
  std::uint64_t thread = 0;
};

/// Where an arrow begins or ends.
struct TrackPosition {
  Track track;
  Time time = 0;
};

/// A task as the trace knows it. Its creator adds the edges before any other thread has it.
class Node {
 public:
  /// All that successors keep of it, so that a chain of tasks does not keep its past alive.
  struct Anchor {
    std::uint64_t number = 0;
    std::optional<TrackPosition> last_slice;  // Guarded by the lock of the Log.
    // Of its spans on devices. The release of a fall in the first publishes the second.
    std::atomic<unsigned> untimed_spans{0};
    std::atomic<Time> end{0};
  };

  Node();

  /// Null unless a trace is being written.
  static std::shared_ptr<Node> if_traced() { return is_on() ? std::make_shared<Node>() : nullptr; }

  void follow(const Node& predecessor) {
    if (after_.empty() || after_.back() != predecessor.anchor_)
      after_.push_back(predecessor.anchor_);
  }

  [[nodiscard]] std::uint64_t number() const { return anchor_->number; }
  /// `task` and `after`.
  [[nodiscard]] Members edges() const;

  void expect_span() const { anchor_->untimed_spans.fetch_add(1, std::memory_order_relaxed); }
  /// By one thread at a time.
  void note_span_end(Time end) const;
  /// When the device work of its predecessors ended. Empty until all of that has its times.
  [[nodiscard]] std::optional<Time> predecessors_end() const;

 private:
  friend class Log;

  const std::shared_ptr<Anchor> anchor_;
  std::vector<std::shared_ptr<const Anchor>> after_;
  bool has_arrows_ = false;  // Guarded by the lock of the Log.
};

}  // namespace sluice::trace
