#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "backend/backend.h"

namespace sluice {

/// The launches of a loop that a queue has accepted, and keeps until they fill a graph.
///
/// Only a loop's last step can still be waited for. A chain therefore keeps a further step back,
/// so that this one can go launch by launch, with an event behind each. Not thread safe.
class HeldLaunches {
 public:
  /// `period` is the number of launches in a step. The graph has one step, or a chain of several.
  HeldLaunches(std::shared_ptr<backend::Graph> graph, std::size_t period);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const std::shared_ptr<backend::Graph>& graph() const { return graph_; }

  /// Takes the next launch. True if that has sent a graph to the queue.
  bool add(backend::Arguments arguments, backend::Queue& queue);

  /// Sends all that it has. Calls `record` at each place that may be waited for.
  void send_rest(backend::Queue& queue, const std::function<void()>& record);

 private:
  void send_graph(std::size_t launches, backend::Queue& queue);

  std::shared_ptr<backend::Graph> graph_;
  std::size_t kept_back_;  // Zero if the graph has branches, which need it to run side by side.
  std::size_t count_ = 0;
  std::vector<std::byte> arguments_;
};

}  // namespace sluice
