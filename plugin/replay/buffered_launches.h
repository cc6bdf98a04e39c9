#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "resources/tracked_queue.h"

namespace sluice {

/// The launches of a loop that queues have accepted, kept until they fill a graph. Each branch of
/// the graph is counted by a queue of its own, and whole graphs go to the first. Thread safe.
///
/// Only a loop's last step can still be waited for, region by region. So a further step is kept
/// back, which a flush sends launch by launch, each to its own queue and with an event behind it.
class BufferedLaunches : public std::enable_shared_from_this<BufferedLaunches>, Immovable {
 public:
  struct Sizes {
    /// The launches of a step, or zero for a chain that is only ever waited for as a whole.
    std::size_t kept_back;
    std::size_t regions_per_graph;
  };

  /// The graph has one step, or a chain of several.
  BufferedLaunches(std::shared_ptr<backend::Graph> graph, Sizes sizes, EventPool& events)
      : graph_(std::move(graph)), sizes_(sizes), events_(events) {}

  /// The buffer for the queue of the branch that begins next. Null if it has a branch already.
  [[nodiscard]] std::shared_ptr<LaunchBuffer> add_branch(backend::Queue& queue);

 private:
  class Branch;

  [[nodiscard]] std::size_t branch_of(std::size_t launch) const {
    return graph_->branches()[launch % graph_->nodes().size()];
  }

  // These need the lock.
  void add(const backend::Launch& launch);
  void flush();
  void wait_for_other_branches(std::size_t launch, const std::vector<SharedEvent>& step_before);
  SharedEvent record(backend::Queue& queue);

  const std::shared_ptr<backend::Graph> graph_;
  const Sizes sizes_;
  EventPool& events_;

  std::mutex mutex_;                     // Guards all that follows. Taken inside a queue's lock.
  std::vector<backend::Queue*> queues_;  // By branch.
  std::vector<SharedEvent> before_first_graph_;  // What the other branches' queues had already.
  std::size_t count_ = 0;
  std::vector<std::byte> packed_;
  std::size_t graphs_sent_ = 0;
  bool is_flushed_ = false;
  std::vector<SharedEvent> ends_;  // Of the launches that the flush has sent. Some may be null.
};

}  // namespace sluice
