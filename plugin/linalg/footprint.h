#pragma once

#include <vector>

#include "linalg/call.h"
#include "support/address.h"

namespace sluice::linalg {

/// The memory that the problems of one batch touch. An operand counts from its first element to its
/// last, gaps included. Not thread safe.
class Footprint {
 public:
  /// Whether the problem writes what is here, or reads what is written here. A result at
  /// `last_result()` is no conflict, since the caller then drops the earlier problem's result.
  [[nodiscard]] bool conflicts_with(const Form& form, const Problem& problem) const;
  /// All problems have the same form.
  void add(const Form& form, const Problem& problem);
  void clear();

  [[nodiscard]] bool is_empty() const { return used_count_ == 0; }
  [[nodiscard]] const std::byte* last_result() const { return last_result_; }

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
    [[nodiscard]] bool is_empty() const { return ranges_.empty(); }
    void clear() { ranges_.clear(); }

   private:
    std::vector<Range> ranges_;  // In order, and apart from each other.
  };

  struct Use {
    Range range;
    bool is_written;
  };

  static constexpr std::size_t kResult = kMostOperands;

  /// An operand, or at kResult the result. The range is empty if the problem does not touch it.
  static Use use_of(const Form& form, const Problem& problem, std::size_t index);

  std::array<RangeSet, kResult + 1> sets_;  // For each operand, and for the results.
  std::array<bool, kResult + 1> is_written_{};
  std::array<std::size_t, kResult + 1> used_{};  // The sets that are not empty.
  std::size_t used_count_ = 0;
  const std::byte* last_result_ = nullptr;
};

}  // namespace sluice::linalg
