#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "backend/backend.h"

namespace sluice {

/// The graphs of one device, within Graph::kBudget. One is in use while anyone else has a pointer
/// to it, as its queue does until the launches have finished. Thread safe.
class GraphCache : Immovable {
 public:
  /// A parent task, and one of its loops.
  using User = std::pair<std::uint64_t, std::uint64_t>;

  struct Request {
    backend::Graph::Nodes nodes;
    /// The launches of one graph run in turn, so only the same user may share one that is in use.
    User user = {};
    /// In which the nodes' functions were seen to be loaded.
    std::uint64_t epoch = 0;
    /// Whether it is worth destroying other graphs for.
    bool is_lasting = false;
  };

  explicit GraphCache(backend::Backend& backend) : backend_(backend) {}

  /// Null if there is no room, or if the back end cannot make it or has a gate closed.
  [[nodiscard]] std::shared_ptr<backend::Graph> find_or_make(const Request& request);

  /// Whether a lasting request has found no room since the last `trim`.
  [[nodiscard]] bool needs_trim() const { return needs_trim_.load(std::memory_order_relaxed); }
  /// Destroys those that are not in use, which may wait for the whole device.
  void trim();

  /// Trims, and starts a new epoch, which uses none of the rest. To be called before any
  /// function is unloaded.
  void invalidate();
  [[nodiscard]] std::uint64_t epoch() const { return epoch_.load(std::memory_order_relaxed); }

 private:
  struct Entry {
    std::shared_ptr<backend::Graph> graph;
    std::size_t weight;
    User user;
    std::uint64_t epoch;

    [[nodiscard]] bool is_idle() const { return is_only_owner(graph); }
  };

  std::shared_ptr<backend::Graph> find(const Request& request);
  std::shared_ptr<backend::Graph> make(const Request& request);

  backend::Backend& backend_;
  // Stored under mutex_. Relaxed: an old value is found out under it.
  std::atomic<std::uint64_t> epoch_{0};
  std::atomic<bool> needs_trim_{false};  // Stored under mutex_. Relaxed: a hint.
  std::mutex mutex_;
  std::vector<Entry> entries_;  // Guarded by mutex_.
};

}  // namespace sluice
