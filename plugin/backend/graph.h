#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

#include "backend/operation.h"
#include "support/lifetime.h"

namespace sluice::backend {

/// Launches that a queue takes in one call, again and again, with new arguments and geometry
/// each time.
class Graph : Immovable {
 public:
  static constexpr std::size_t kMostNodes = 64;
  /// The weight that the graphs of one device may have together. A back end sets aside what they
  /// need, so that making one never waits for the device.
  static constexpr std::size_t kBudget = 64;

  struct Node {
    Function function;
    Geometry geometry;  // One that the function can be launched with.
    std::size_t argument_bytes = 0;
    std::uint64_t ancestors = 0;  // Bit i: it follows node i, directly or not. All are before it.

    bool operator==(const Node& other) const {
      return function == other.function && argument_bytes == other.argument_bytes &&
             ancestors == other.ancestors;
    }
  };
  using Nodes = std::vector<Node>;

  explicit Graph(Nodes nodes);
  virtual ~Graph() = default;

  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] bool is_chain() const { return std::ranges::all_of(branches_, std::logical_not()); }
  /// The ancestors of a node that its other ancestors do not imply.
  [[nodiscard]] std::vector<std::size_t> parents_of(std::size_t index) const;

  /// For each node, the number of its branch: a sequence of nodes of which each follows the one
  /// before. Branches are numbered in the order that they begin.
  [[nodiscard]] const std::vector<std::size_t>& branches() const { return branches_; }

  /// Appends what can change between two launches of a node.
  static void pack(const Launch& launch, std::vector<std::byte>& packed);

  /// What one launch of each node takes.
  [[nodiscard]] std::size_t packed_bytes() const { return packed_bytes_; }

  /// Calls `visit(index, launch)` for the first of the packed launches. After the last node comes
  /// the first.
  template <class Visit>
  void for_each_launch(std::size_t launches, Arguments packed, const Visit& visit) const {
    std::size_t offset = 0;
    for (std::size_t index = 0; index < launches; ++index) {
      const Node& node = nodes_[index % nodes_.size()];
      Launch launch{node.function, {}, packed.subspan(offset + kHeaderBytes, node.argument_bytes)};
      std::memcpy(&launch.geometry, &packed[offset], sizeof(Geometry));
      std::memcpy(&launch.tag, &packed[offset + sizeof(Geometry)], sizeof(Tag));
      visit(index, launch);
      offset += kHeaderBytes + node.argument_bytes;
    }
  }

 private:
  static constexpr std::size_t kHeaderBytes = 32;  // It keeps the arguments aligned.
  static_assert(sizeof(Geometry) + sizeof(Tag) <= kHeaderBytes);

  const Nodes nodes_;
  std::vector<std::size_t> branches_;
  std::size_t packed_bytes_ = 0;
};

/// What such a graph takes of the budget.
std::size_t weight_of(const Graph::Nodes& nodes);

}  // namespace sluice::backend
