#pragma once

#include <vector>

#include "linalg/call.h"
#include "support/address.h"

namespace sluice::linalg {

/// The memory that one problem touches. An operand counts from its first element to its last, gaps
/// included.
class Uses {
 public:
  struct Use {
    Address begin;
    Address end;
    bool is_written;
    bool is_result;
  };
  static constexpr std::size_t kMost = kMostOperands + 1;

  Uses(const Form& form, const Problem& problem) : result_(problem.result) {
    for (std::size_t i = 0; i < kMostOperands; ++i) {
      const Address begin = address_of(problem.operands[i]);
      const Operand& operand = form.operands[i];
      if (operand.bytes > 0)
        all_[count_++] = {begin, begin + operand.bytes, operand.is_written, false};
    }
    const Address begin = address_of(result_);
    if (begin != 0) all_[count_++] = {begin, begin + form.result_bytes(), true, true};
  }

  /// The result is the last, so problems of one form have their operands at the same indices.
  [[nodiscard]] std::span<const Use> all() const { return {all_.data(), count_}; }
  [[nodiscard]] const std::byte* result() const { return result_; }

 private:
  std::array<Use, kMost> all_;
  std::size_t count_ = 0;
  const std::byte* result_;
};

/// The memory that the problems of one batch touch. Not thread safe.
class Footprint {
 public:
  /// Whether the problem writes what is here, or reads what is written here. A result at
  /// `last_result()` is no conflict, since the caller then drops the earlier problem's result.
  [[nodiscard]] bool conflicts_with(const Uses& problem) const;
  /// All problems have the same form.
  void add(const Uses& problem);
  void clear();

  [[nodiscard]] bool is_empty() const { return count_ == 0; }
  [[nodiscard]] const std::byte* last_result() const { return last_result_; }

 private:
  using Use = Uses::Use;

  /// What all problems use as one operand, or as their result. Quickest if the ranges come in
  /// ascending order, as they usually do.
  class RangeSet {
   public:
    /// From the first byte to the last.
    [[nodiscard]] const Use& hull() const { return hull_; }
    [[nodiscard]] bool overlaps(const Use& use) const;
    void start_with(const Use& use);
    void add(const Use& use);

   private:
    struct Range {
      Address begin;
      Address end;
    };

    void insert(Range range);

    Use hull_{};
    std::vector<Range> ranges_;  // In order, and apart from each other.
  };

  std::array<RangeSet, Uses::kMost> sets_;  // In the order of `Uses::all`.
  std::size_t count_ = 0;
  const std::byte* last_result_ = nullptr;
};

}  // namespace sluice::linalg
