#include "backend/graph.h"

#include <algorithm>
#include <cassert>

namespace sluice::backend {
namespace {

bool has_bit(std::uint64_t bits, std::size_t index) { return (bits >> index & 1U) != 0; }

/// How many nodes lie off the longest path.
std::size_t side_nodes(const Graph::Nodes& nodes) {
  assert(nodes.size() <= Graph::kMostNodes);
  std::vector<std::size_t> depths(nodes.size(), 1);
  std::size_t longest = 0;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      if (has_bit(nodes[index].ancestors, earlier))
        depths[index] = std::max(depths[index], depths[earlier] + 1);
    }
    longest = std::max(longest, depths[index]);
  }
  return nodes.size() - longest;
}

}  // namespace

Graph::Graph(Nodes nodes) : nodes_(std::move(nodes)) {
  std::vector<std::size_t> tails;  // The last node of each branch.
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    // The latest tail that it follows, so that the launches of one construct stay together.
    std::size_t branch = tails.size();
    for (std::size_t each = 0; each < tails.size(); ++each) {
      if (!has_bit(nodes_[index].ancestors, tails[each])) continue;
      if (branch == tails.size() || tails[each] > tails[branch]) branch = each;
    }
    tails.resize(std::max(tails.size(), branch + 1));
    tails[branch] = index;
    branches_.push_back(branch);
    packed_bytes_ += kHeaderBytes + nodes_[index].argument_bytes;
  }
}

void Graph::pack(const Launch& launch, std::vector<std::byte>& packed) {
  const std::size_t offset = packed.size();
  packed.resize(offset + kHeaderBytes + launch.arguments.size());
  std::memcpy(&packed[offset], &launch.geometry, sizeof(Geometry));
  std::memcpy(&packed[offset + sizeof(Geometry)], &launch.tag, sizeof(Tag));
  // With libstdc++ 12, `ranges::copy` would make a loop of this, and not a `memmove`.
  std::copy_n(launch.arguments.data(), launch.arguments.size(),
              packed.data() + offset + kHeaderBytes);
}

std::vector<std::size_t> Graph::parents_of(std::size_t index) const {
  std::vector<std::size_t> parents;
  std::uint64_t left = nodes_[index].ancestors;
  for (std::size_t earlier = index; earlier-- > 0;) {
    if (!has_bit(left, earlier)) continue;
    parents.push_back(earlier);
    left &= ~nodes_[earlier].ancestors;
  }
  return parents;
}

// CUDA takes what a stream takes for each side node, and has room for some 4000 nodes in all.
std::size_t weight_of(const Graph::Nodes& nodes) {
  constexpr std::size_t kNodesPerUnit = 32;
  return side_nodes(nodes) + ((nodes.size() + kNodesPerUnit - 1) / kNodesPerUnit);
}

}  // namespace sluice::backend
