#include "resources/blocks_in_flight.h"

#include <algorithm>
#include <cassert>

#include "resources/tracked_queue.h"

namespace sluice {

void BlocksInFlight::add(UsedBlock used) {
  assert(!used.uses.empty());
  const Mark use = *used.uses.begin();
  const std::size_t bytes = used.block.bytes();
  by_queue_[use.queue].push_back(std::move(used));
  bytes_ += bytes;
  if (use.queue->is_exclusive()) return;
  if (shared_bytes_ == 0) largest_addition_ = 0;
  shared_bytes_ += bytes;
  if (std::exchange(last_use_, use) != use) last_addition_ = 0;
  last_addition_ += bytes;
  largest_addition_ = std::max(largest_addition_, last_addition_);
}

std::optional<UsedBlock> BlocksInFlight::take_behind(TrackedQueue& queue, std::size_t bytes) {
  constexpr std::ptrdiff_t kMostLookedAt = 64;
  const auto listed = by_queue_.find(&queue);
  if (listed == by_queue_.end()) return std::nullopt;
  std::deque<UsedBlock>& blocks = listed->second;
  const auto end = blocks.rbegin() + std::min(std::ssize(blocks), kMostLookedAt);
  const auto found = std::find_if(blocks.rbegin(), end, [bytes](const UsedBlock& used) {
    return used.block.bytes() == bytes && !used.is_exposed && used.uses.size() == 1;
  });
  if (found == end) return std::nullopt;
  UsedBlock used = std::move(*found);
  blocks.erase(std::next(found).base());
  note_removal(queue, used);
  return used;
}

void BlocksInFlight::collect(const std::function<void(const UsedBlock&)>& receive) {
  if (bytes_ == 0) return;
  std::vector<UsedBlock> used_elsewhere;
  for (auto& [queue, blocks] : by_queue_) {
    for (; !blocks.empty() && blocks.front().uses.begin()->known_reached(); blocks.pop_front()) {
      UsedBlock& used = blocks.front();
      note_removal(*queue, used);
      used.uses.drop_known_reached();
      used.uses.empty() ? receive(used) : used_elsewhere.push_back(std::move(used));
    }
  }
  for (UsedBlock& used : used_elsewhere) add(std::move(used));
}

MarkSet BlocksInFlight::next_uses() const {
  MarkSet marks;
  for (const auto& [queue, blocks] : by_queue_) {
    if (!blocks.empty() && !queue->is_exclusive()) marks.add(*blocks.front().uses.begin());
  }
  return marks;
}

MarkSet BlocksInFlight::all_uses() const {
  MarkSet marks;
  for (const auto& [queue, blocks] : by_queue_) {
    for (const UsedBlock& used : blocks) {
      for (const Mark use : used.uses) marks.add(use);
    }
  }
  return marks;
}

void BlocksInFlight::note_removal(const TrackedQueue& queue, const UsedBlock& used) {
  assert(used.block.bytes() <= bytes_);
  bytes_ -= used.block.bytes();
  if (!queue.is_exclusive()) shared_bytes_ -= used.block.bytes();
}

}  // namespace sluice
