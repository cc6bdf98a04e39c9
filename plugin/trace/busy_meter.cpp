#include "trace/busy_meter.h"

#include <algorithm>
#include <cmath>

#include "support/backoff.h"

namespace sluice {

void Coverage::add(double begin, double end) {
  auto next = ends_.upper_bound(begin);
  if (next != ends_.begin() && std::prev(next)->second >= begin) --next;
  for (; next != ends_.end() && next->first <= end; next = ends_.erase(next)) {
    begin = std::min(begin, next->first);
    end = std::max(end, next->second);
  }
  ends_.emplace_hint(next, begin, end);
}

void Coverage::close_before(double time) {
  for (auto first = ends_.begin(); first != ends_.end() && first->second <= time;
       first = ends_.erase(first)) {
    closed_length_ += first->second - first->first;
  }
}

double Coverage::length() const {
  double sum = closed_length_;
  for (const auto& [begin, end] : ends_) sum += end - begin;
  return sum;
}

void BusyMeter::add(std::shared_ptr<const Span> span) {
  constexpr std::size_t kLeastBetweenCollections = 256;
  pending_.push_back(std::move(span));
  if (pending_.size() < next_collection_) return;
  collect_finished();
  next_collection_ = (2 * pending_.size()) + kLeastBetweenCollections;
}

double BusyMeter::finish() {
  for (const auto& span : std::exchange(pending_, {})) {
    for (const Backoff backoff; !span->is_recorded.load(std::memory_order_acquire);)
      backoff.pause();
    (*span->end)->synchronize();
    collect(*span);
  }
  return coverage_.length();
}

void BusyMeter::collect_finished() {
  std::erase_if(pending_, [this](const auto& span) {
    const bool is_finished =
        span->is_recorded.load(std::memory_order_acquire) && (*span->end)->finished();
    if (is_finished) collect(*span);
    return is_finished;
  });
  if (!after_origin_) return;
  // The newest span is always among them. The two clocks differ by far less than this factor.
  constexpr double kSlowestDeviceClock = 0.999;
  const std::chrono::duration<double> oldest = pending_.front()->made - *after_origin_;
  coverage_.close_before(oldest.count() > 0 ? kSlowestDeviceClock * oldest.count() : -HUGE_VAL);
}

void BusyMeter::collect(const Span& span) {
  if (!after_origin_) after_origin_ = Clock::now();
  const double begin = clock_.seconds(span.begin);
  coverage_.add(begin, begin + (*span.end)->seconds_since(**span.begin));
}

}  // namespace sluice
