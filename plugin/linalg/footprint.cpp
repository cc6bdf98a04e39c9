#include "linalg/footprint.h"

#include <algorithm>

namespace sluice::linalg {

bool Footprint::try_add(const Form& form, const Problem& problem) {
  const auto is_written = [&](std::size_t set) {
    return set == kResult || form.operands[set].is_written;
  };
  std::array<Range, kResult + 1> ranges;
  for (std::size_t i = 0; i < kMostOperands; ++i) {
    ranges[i] = {address_of(problem.operands[i]),
                 address_of(problem.operands[i]) + form.operands[i].bytes};
  }
  if (form.result_place == ResultPlace::device && problem.result != last_result_) {
    ranges[kResult] = {address_of(problem.result),
                       address_of(problem.result) + form.result_bytes()};
  }
  for (std::size_t mine = 0; mine < ranges.size(); ++mine) {
    if (ranges[mine].begin == ranges[mine].end) continue;
    for (std::size_t other = 0; other < sets_.size(); ++other) {
      if ((is_written(mine) || is_written(other)) && sets_[other].overlaps(ranges[mine]))
        return false;
    }
  }
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (ranges[i].begin != ranges[i].end) sets_[i].add(ranges[i]);
  }
  last_result_ = problem.result;
  return true;
}

void Footprint::clear() {
  for (RangeSet& set : sets_) set.clear();
  last_result_ = nullptr;
}

bool Footprint::RangeSet::overlaps(Range range) const {
  if (ranges_.empty() || ranges_.back().end <= range.begin) return false;
  return std::ranges::upper_bound(ranges_, range.begin, {}, &Range::end)->begin < range.end;
}

void Footprint::RangeSet::add(Range range) {
  if (ranges_.empty() || ranges_.back().end < range.begin) {
    ranges_.push_back(range);
    return;
  }
  const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &Range::end);
  const auto end = std::ranges::upper_bound(first, ranges_.end(), range.end, {}, &Range::begin);
  if (first == end) {
    ranges_.insert(first, range);
    return;
  }
  *first = {std::min(first->begin, range.begin), std::max(std::prev(end)->end, range.end)};
  ranges_.erase(std::next(first), end);
}

}  // namespace sluice::linalg
