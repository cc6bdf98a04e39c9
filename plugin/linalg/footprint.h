#pragma once

#include <vector>

#include "linalg/call.h"
#include "support/address.h"

namespace sluice::linalg {

/// The memory that the problems of one batch touch. An operand counts from its first element to its
/// last, gaps included. Not thread safe.
class Footprint {
 public:
  /// Adds the problem, unless it writes what an earlier one touches, or reads what one writes.
  /// A `result` in device memory may also be that of the problem before, which then has to give it
  /// up.
  [[nodiscard]] bool try_add(const Form& form, const Problem& problem);
  void clear();

 private:
  struct Range {
    Address begin;
    Address end;
  };

  /// Quickest if the ranges come in ascending order, as those of one operand usually do.
  class RangeSet {
   public:
    [[nodiscard]] bool overlaps(Range range) const;
    void add(Range range);
    void clear() { ranges_.clear(); }

   private:
    std::vector<Range> ranges_;  // In order, and apart from each other.
  };

  static constexpr std::size_t kResult = kMostOperands;

  std::array<RangeSet, kMostOperands + 1> sets_;  // For each operand, and for the results.
  const std::byte* last_result_ = nullptr;
};

}  // namespace sluice::linalg
