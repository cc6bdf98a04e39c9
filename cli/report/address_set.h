#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <span>

#include "cli/report/trace.h"

namespace sluice::report {

class AddressSet {
 public:
  void add(std::span<const AddressRange> ranges) {
    for (AddressRange range : ranges) {
      auto next = end_by_begin_.upper_bound(range.end);
      while (next != end_by_begin_.begin() && std::prev(next)->second >= range.begin) {
        range.begin = std::min(range.begin, std::prev(next)->first);
        range.end = std::max(range.end, std::prev(next)->second);
        end_by_begin_.erase(std::prev(next));
      }
      end_by_begin_.emplace_hint(next, range.begin, range.end);
    }
  }

  [[nodiscard]] bool overlaps(std::span<const AddressRange> ranges) const {
    return std::any_of(ranges.begin(), ranges.end(), [&](const AddressRange& range) {
      const auto next = end_by_begin_.lower_bound(range.end);
      return next != end_by_begin_.begin() && std::prev(next)->second > range.begin;
    });
  }

 private:
  std::map<std::uint64_t, std::uint64_t> end_by_begin_;  // Disjoint.
};

}  // namespace sluice::report
