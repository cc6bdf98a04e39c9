#include "mapping/host_hazards.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr std::size_t kFewSegments = 64;

bool is_over(const std::shared_ptr<FutureMark>& future_mark) {
  return !future_mark || future_mark->known_reached();
}

}  // namespace

HostHazards::Conflicts HostHazards::add(std::span<const Transfer> transfers, Access access,
                                        const std::shared_ptr<FutureMark>& future_mark) {
  Conflicts conflicts;
  const auto note = [&](FutureMarks& list, const std::shared_ptr<FutureMark>& earlier) {
    if (earlier != future_mark && !is_over(earlier)) remember(list, earlier);
  };
  const std::lock_guard lock(mutex_);
  if (segments_.size() >= drop_at_) drop_finished();
  for (const Transfer& transfer : transfers) {
    const Address begin = address_of(transfer.host);
    const Address end = begin + transfer.host_extent();
    cover(begin, end);
    for (auto at = segments_.find(begin); at != segments_.end() && at->first < end; ++at) {
      Segment& segment = at->second;
      note(conflicts.writers, segment.writer);
      if (access == Access::read) {
        remember(segment.readers, future_mark);
        continue;
      }
      for (const auto& reader : segment.readers) note(conflicts.readers, reader);
      segment.readers.clear();
      segment.writer = future_mark;
    }
  }
  return conflicts;
}

void HostHazards::split_at(Address address) {
  const auto next = segments_.lower_bound(address);
  if (next == segments_.begin()) return;
  Segment& before = std::prev(next)->second;
  if (before.end <= address) return;
  segments_.emplace_hint(next, address, before);
  before.end = address;
}

void HostHazards::cover(Address begin, Address end) {
  split_at(begin);
  split_at(end);
  for (auto at = segments_.lower_bound(begin); begin < end; ++at) {
    if (at == segments_.end() || at->first > begin) {
      const Address gap_end = at == segments_.end() ? end : std::min(at->first, end);
      at = segments_.emplace_hint(at, begin, Segment{.end = gap_end, .writer = {}, .readers = {}});
    }
    begin = at->second.end;
  }
}

void HostHazards::drop_finished() {
  std::erase_if(segments_, [](const Segments::value_type& entry) {
    return is_over(entry.second.writer) && std::ranges::all_of(entry.second.readers, is_over);
  });
  drop_at_ = std::max(kFewSegments, 2 * segments_.size());
}

}  // namespace sluice
