#include "linalg/footprint.h"

#include <algorithm>

namespace sluice::linalg {

bool Footprint::try_add(const Form& form, const Problem& problem) {
  struct Use {
    std::size_t set;
    Range range;
    bool is_written;
  };
  std::array<Use, kResult + 1> all;
  std::size_t count = 0;
  const auto note = [&](std::size_t set, const void* begin, std::size_t bytes, bool is_written) {
    if (bytes > 0) all[count++] = {set, {address_of(begin), address_of(begin) + bytes}, is_written};
  };
  for (std::size_t i = 0; i < kMostOperands; ++i) {
    note(i, problem.operands[i], form.operands[i].bytes, form.operands[i].is_written);
  }
  if (form.result_memory == ResultMemory::device)
    note(kResult, problem.result, form.result_bytes(), true);

  const std::span uses(all.data(), count);
  for (const Use& mine : uses) {
    if (mine.set == kResult && problem.result == last_result_) continue;
    for (const Use& earlier : uses) {
      if ((mine.is_written || earlier.is_written) && sets_[earlier.set].overlaps(mine.range))
        return false;
    }
  }
  for (const Use& mine : uses) sets_[mine.set].add(mine.range);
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
