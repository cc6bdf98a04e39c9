#include "linalg/footprint.h"

#include <algorithm>

namespace sluice::linalg {

bool Footprint::conflicts_with(const Uses& problem) const {
  for (const RangeSet& set : std::span(sets_).first(count_)) {
    const Use& hull = set.hull();
    for (const Use& use : problem.all()) {
      if (use.begin >= hull.end || use.end <= hull.begin) [[likely]]
        continue;
      if (use.is_result && hull.is_result && problem.result() == last_result_) continue;
      if ((use.is_written || hull.is_written) && set.overlaps(use)) return true;
    }
  }
  return false;
}

void Footprint::add(const Uses& problem) {
  const std::span<const Use> uses = problem.all();
  for (std::size_t i = 0; i < uses.size(); ++i)
    i < count_ ? sets_[i].add(uses[i]) : sets_[count_++].start_with(uses[i]);
  last_result_ = problem.result();
}

void Footprint::clear() {
  count_ = 0;
  last_result_ = nullptr;
}

// The use lies within the hull, at least in part.
bool Footprint::RangeSet::overlaps(const Use& use) const {
  return std::ranges::upper_bound(ranges_, use.begin, {}, &Range::end)->begin < use.end;
}

void Footprint::RangeSet::start_with(const Use& use) {
  hull_ = use;
  ranges_.assign(1, {use.begin, use.end});
}

void Footprint::RangeSet::add(const Use& use) {
  if (use.begin == hull_.end) {
    hull_.end = ranges_.back().end = use.end;
    return;
  }
  use.begin > hull_.end ? ranges_.push_back({use.begin, use.end}) : insert({use.begin, use.end});
  hull_.begin = ranges_.front().begin;
  hull_.end = ranges_.back().end;
}

void Footprint::RangeSet::insert(Range range) {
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
