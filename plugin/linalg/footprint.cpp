#include "linalg/footprint.h"

#include <algorithm>

namespace sluice::linalg {

Footprint::Use Footprint::use_of(const Form& form, const Problem& problem, std::size_t index) {
  if (index == kResult) {
    const Address begin = address_of(problem.result);
    return {{begin, begin == 0 ? 0 : begin + form.result_bytes()}, true};
  }
  const Address begin = address_of(problem.operands[index]);
  return {{begin, begin + form.operands[index].bytes}, form.operands[index].is_written};
}

bool Footprint::conflicts_with(const Form& form, const Problem& problem) const {
  for (std::size_t index = 0; index <= kResult; ++index) {
    const Use use = use_of(form, problem, index);
    if (use.range.begin == use.range.end) continue;
    for (const std::size_t set : std::span(used_).first(used_count_)) {
      if (index == kResult && set == kResult && problem.result == last_result_) continue;
      if ((use.is_written || is_written_[set]) && sets_[set].overlaps(use.range)) return true;
    }
  }
  return false;
}

void Footprint::add(const Form& form, const Problem& problem) {
  for (std::size_t index = 0; index <= kResult; ++index) {
    const Use use = use_of(form, problem, index);
    if (use.range.begin == use.range.end) continue;
    if (sets_[index].is_empty()) used_[used_count_++] = index;
    is_written_[index] = use.is_written;
    sets_[index].add(use.range);
  }
  last_result_ = problem.result;
}

void Footprint::clear() {
  for (RangeSet& set : sets_) set.clear();
  used_count_ = 0;
  last_result_ = nullptr;
}

bool Footprint::RangeSet::overlaps(Range range) const {
  if (ranges_.empty() || ranges_.back().end <= range.begin || range.end <= ranges_.front().begin)
    return false;
  return std::ranges::upper_bound(ranges_, range.begin, {}, &Range::end)->begin < range.end;
}

void Footprint::RangeSet::add(Range range) {
  if (ranges_.empty() || ranges_.back().end < range.begin) {
    ranges_.push_back(range);
    return;
  }
  if (ranges_.back().end == range.begin) {
    ranges_.back().end = range.end;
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
