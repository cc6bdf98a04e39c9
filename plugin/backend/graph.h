#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "backend/operation.h"
#include "support/lifetime.h"

namespace sluice::backend {

/// Launches that a queue takes in one call, again and again, with new arguments each time.
class Graph : Immovable {
 public:
  static constexpr std::size_t kMostNodes = 64;
  /// The weight that the graphs of one device may have together. A back end sets aside what they
  /// need, so that making one never waits for the device.
  static constexpr std::size_t kBudget = 64;

  struct Node {
    Function function;
    Geometry geometry;
    std::size_t argument_bytes = 0;
    std::uint64_t ancestors = 0;  // Bit i: it follows node i, directly or not. All are before it.

    bool operator==(const Node&) const = default;
  };
  using Nodes = std::vector<Node>;

  explicit Graph(Nodes nodes);
  virtual ~Graph() = default;

  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] bool is_chain() const { return is_chain_; }
  /// The ancestors of a node that its other ancestors do not imply.
  [[nodiscard]] std::vector<std::size_t> parents_of(std::size_t index) const;

  /// Calls `visit(index, launch)` for the launches whose arguments lie end to end in
  /// `arguments`, and returns the bytes that they take. After the last node comes the first.
  template <class Visit>
  std::size_t for_each_launch(std::size_t launches, Arguments arguments, const Visit& visit) const {
    std::size_t offset = 0;
    for (std::size_t index = 0; index < launches; ++index) {
      const Node& node = nodes_[index % nodes_.size()];
      visit(index,
            Launch{node.function, node.geometry, arguments.subspan(offset, node.argument_bytes)});
      offset += node.argument_bytes;
    }
    return offset;
  }

 private:
  const Nodes nodes_;
  const bool is_chain_;
};

/// What such a graph takes of the budget.
std::size_t weight_of(const Graph::Nodes& nodes);

}  // namespace sluice::backend
