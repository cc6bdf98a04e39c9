#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/graph.h"

namespace sluice {

/// All that has to repeat for a launch to be replayed. Its arguments and geometry need not.
struct Signature {
  /// What is known before its construct's data is mapped.
  struct Key {
    std::uint64_t dependences = 0;  // As in SiblingOrder.
    std::uint64_t unordered = 0;    // As in SiblingOrder, but with a bit for each launch.
    const char* kernel = nullptr;

    bool operator==(const Key&) const = default;
  };

  Key key;
  backend::Function function;
  backend::Geometry geometry;
  std::size_t argument_bytes = 0;
  bool is_region = true;  // Or else it makes stores.
  bool begins_construct = true;

  bool operator==(const Signature& other) const {
    return key == other.key && function == other.function &&
           argument_bytes == other.argument_bytes && begins_construct == other.begins_construct;
  }
};

/// One step of a loop.
using Period = std::vector<Signature>;

/// The latest launches of a sequence of constructs, with nothing else between them.
class LaunchHistory {
 public:
  static constexpr std::size_t kLength = 256;

  void add(const Signature& launch);
  void clear() { count_ = 0; }
  [[nodiscard]] bool is_empty() const { return count_ == 0; }

  /// The shortest step that has repeated through the last `window` launches, and at least once. It
  /// starts with the launch that should come next. Empty if there is none.
  [[nodiscard]] Period repeating_period(std::size_t window) const;

 private:
  /// The latest is 0.
  [[nodiscard]] const Signature& back(std::size_t age) const {
    return ring_[(count_ - 1 - age) % kLength];
  }

  std::vector<Signature> ring_;
  std::size_t count_ = 0;
};

/// How many launches of a repeating step come before its first cut: a position between two
/// constructs where all that follows depends on all that came before. Graphs run in turn, so only
/// there does ending one cost no overlap.
std::optional<std::size_t> launches_until_cut(const Period& step);

/// The graph for a step that starts at a cut. A short chain is repeated in it.
backend::Graph::Nodes nodes_for(const Period& step);

}  // namespace sluice
