#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "resources/tracked_queue.h"
#include "support/options.h"

namespace sluice {

/// The launches of a loop that a queue has accepted, and keeps until they fill a graph.
///
/// Only a loop's last step can still be waited for. A chain therefore keeps a further step back,
/// so that this one can go launch by launch, with an event behind each. Not thread safe.
class BufferedLaunches final : public LaunchBuffer {
 public:
  /// `period` is the number of launches in a step. The graph has one step, or a chain of several.
  BufferedLaunches(std::shared_ptr<backend::Graph> graph, std::size_t period);

  [[nodiscard]] std::size_t count() const override { return count_; }
  [[nodiscard]] bool has_branches() const override { return !graph_->is_chain(); }
  [[nodiscard]] std::chrono::microseconds patience() const override {
    return std::chrono::microseconds(options().replay_hold_us);
  }
  bool add(const backend::Launch& launch, backend::Queue& queue) override;
  void flush(backend::Queue& queue, const std::function<void()>& record) override;

 private:
  void send_graph(std::size_t launches, backend::Queue& queue);

  std::shared_ptr<backend::Graph> graph_;
  std::size_t kept_back_;  // Zero if the graph has branches, which need it to run side by side.
  std::size_t count_ = 0;
  std::vector<std::byte> arguments_;
};

}  // namespace sluice
