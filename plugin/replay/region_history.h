#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/graph.h"

namespace sluice {

/// All that has to repeat for a region to be replayed. Its arguments need not.
struct Signature {
  /// What is known before its data is mapped.
  struct Key {
    std::uint64_t dependences = 0;  // `dependences` and `unordered` are SiblingOrder's.
    std::uint64_t unordered = 0;
    const char* kernel = nullptr;

    bool operator==(const Key&) const = default;
  };

  Key key;
  backend::Function function;
  backend::Geometry geometry;
  std::size_t argument_bytes = 0;

  bool operator==(const Signature&) const = default;
};

/// One step of a loop.
using Period = std::vector<Signature>;

/// The latest regions of one parent, with no other sibling that has dependences between them.
class RegionHistory {
 public:
  static constexpr std::size_t kLength = 256;

  void add(const Signature& region);
  void clear() { count_ = 0; }

  /// The shortest step that has repeated through the last `window` regions, and at least once. It
  /// starts with the region that should come next. Empty if there is none.
  [[nodiscard]] Period repeating_period(std::size_t window) const;

 private:
  /// The latest is 0.
  [[nodiscard]] const Signature& back(std::size_t age) const {
    return ring_[(count_ - 1 - age) % kLength];
  }

  std::vector<Signature> ring_;
  std::size_t count_ = 0;
};

/// How many regions of a repeating step come before its first cut: a position where all that
/// follows depends on all that came before. Graphs run in turn, so only there does ending one cost
/// no overlap.
std::optional<std::size_t> regions_until_cut(const Period& step);

/// The graph for a step that starts at a cut. A short chain is repeated in it.
backend::Graph::Nodes nodes_for(const Period& step);

}  // namespace sluice
