#include "resources/mark.h"

#include <algorithm>

#include "resources/tracked_queue.h"
#include "support/fork.h"

namespace sluice {

bool Mark::known_reached() const { return queue == nullptr || queue->finished_count() >= count; }

bool Mark::reached() const {
  if (known_reached()) return true;
  require_parent_to_wait();
  queue->poll(count);
  return known_reached();
}

void Mark::wait() const {
  if (!reached()) queue->synchronize(count);
}

void Mark::wait_without_asking() const {
  if (!known_reached()) queue->synchronize(count);
}

std::uint64_t Mark::distance() const {
  return queue == nullptr ? 0 : count - std::min(count, queue->finished_count());
}

void Mark::protect() const {
  if (!known_reached()) queue->protect(count);
}

void MarkSet::add(Mark mark) {
  if (mark.known_reached()) return;
  const bool guessed = next_ < marks_.size() && marks_[next_].queue == mark.queue;
  const auto found = guessed ? marks_.begin() + static_cast<std::ptrdiff_t>(next_)
                             : std::ranges::find(marks_, mark.queue, &Mark::queue);
  next_ = static_cast<std::size_t>(found - marks_.begin()) + 1;
  if (found == marks_.end()) {
    marks_.push_back(mark);
  } else {
    found->count = std::max(found->count, mark.count);
  }
}

bool MarkSet::covers(Mark mark) const {
  const auto found = std::ranges::find(marks_, mark.queue, &Mark::queue);
  return found != marks_.end() && found->count >= mark.count;
}

void MarkSet::drop_known_reached() {
  std::erase_if(marks_, [](Mark mark) { return mark.known_reached(); });
}

}  // namespace sluice
