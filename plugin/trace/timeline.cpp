#include "trace/timeline.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "support/options.h"

namespace sluice::trace {
namespace {

constexpr std::uint64_t kFirstDeviceProcess = 2;
// Viewers tell tracks apart by thread number alone, and the system's are all below this.
constexpr std::uint64_t kQueueNumbersOfDevice = 10'000'000;

constexpr std::size_t kLeastOverdue = 65536;

Time nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

std::uint32_t resident_threads_of(const backend::Description& device) {
  return device.grid ? device.grid->resident_warps * device.grid->warp_size : 0;
}

std::optional<std::pair<Time, Time>> take_times(const Span& span, ReportedTimes& reported) {
  const auto found = reported.find(span.tag);
  if (found == reported.end()) return std::nullopt;
  const auto [begin, end] = found->second;
  if (span.part + 1 == span.parts) reported.erase(found);
  const auto border = [&](Time part) { return begin + ((end - begin) * part / span.parts); };
  return std::pair(border(span.part), border(span.part + 1));
}

}  // namespace

Timeline::Timeline(Log& log, backend::Backend& backend, int device)
    : log_(log),
      backend_(backend),
      process_(kFirstDeviceProcess + static_cast<std::uint64_t>(device)),
      resident_threads_(resident_threads_of(backend.description())) {
  const backend::Description& description = backend.description();
  Members facts;
  facts.number("device", static_cast<std::uint64_t>(device)).text("model", description.name);
  facts.flag("is_host", description.is_host);
  if (description.grid) facts.number("resident", resident_threads_);
  facts.number("max_queues", options().max_queues.value_or(description.max_queues));
  log_.describe("sluice_device", facts.number("default_queues", description.max_queues));
  log_.name_process(process_, concat("device ", device, " (", description.name, ')'));
}

void Timeline::add(const void* queue, Span span) {
  if (has_failed_.load(std::memory_order_relaxed)) return;
  all_pending.fetch_add(1, std::memory_order_relaxed);
  if (span.tag == 0) {
    all_unmeasured.fetch_add(1, std::memory_order_relaxed);
    all_unseen.fetch_add(1, std::memory_order_relaxed);
  }
  span.work->node->expect_span();
  const std::lock_guard lock(mutex_);
  new_spans_.emplace_back(queue, std::move(span));
}

bool Timeline::is_usable() {
  return !has_failed_.load(std::memory_order_relaxed) && !backend_.was_reset();
}

void Timeline::note_events(const char* reason) {
  if (has_noted_events_.test_and_set(std::memory_order_relaxed)) return;
  log_.describe("sluice_events",
                Members().number("device", process_ - kFirstDeviceProcess).text("reason", reason));
  log_.note(note_on_events(reason));
}

void Timeline::flush_kernel_times(bool is_last) {
  if (!has_failed_.load(std::memory_order_relaxed)) backend_.flush_kernel_times(is_last);
}

bool Timeline::measure(ReportedTimes& reported, bool begins_round) {
  if (begins_round) {
    behind_predecessors_.clear();
    for (auto& [native, queue] : tracks_) {
      if (!queue.spans.empty()) behind_predecessors_.push_back(&queue);
    }
  }
  std::vector<Measured> measured;
  try {
    std::erase_if(behind_predecessors_, [&](QueueTrack* queue) {
      Progress progress = Progress::measured;
      while (progress == Progress::measured && !queue->spans.empty())
        progress = measure_first(*queue, reported, measured);
      return progress != Progress::behind_predecessor;
    });
  } catch (const Error& error) {
    has_failed_.store(true, std::memory_order_relaxed);
    behind_predecessors_.clear();
    warn(concat("the trace of device ", process_ - kFirstDeviceProcess,
                " ends here: ", error.what()));
  }
  if (measured.empty()) return false;
  const std::lock_guard lock(mutex_);
  std::ranges::move(measured, std::back_inserter(measured_));
  return true;
}

Time Timeline::oldest_unmeasured() const {
  Time oldest = std::numeric_limits<Time>::max();
  for (const auto& [native, queue] : tracks_) {
    if (!queue.spans.empty()) oldest = std::min(oldest, queue.spans.front().enqueued);
  }
  return oldest;
}

// Events and tags have clocks of their own, so the order that is known for sure overrules both.
Timeline::Progress Timeline::measure_first(QueueTrack& queue, ReportedTimes& reported,
                                           std::vector<Measured>& measured) {
  Span& span = queue.spans.front();
  const std::optional<Time> predecessors_end = span.work->node->predecessors_end();
  // A queue holds far fewer operations than this, so times that are still missing have been lost.
  const bool is_overdue = queue.spans.size() > kLeastOverdue + (4 * options().max_pending);
  if (!predecessors_end && !is_overdue) return Progress::behind_predecessor;
  const Time earliest =
      std::max({span.enqueued, queue.measured_until, predecessors_end.value_or(0)});
  auto times = span.tag != 0 ? take_times(span, reported) : times_of_events(span, earliest);
  if (!times && is_overdue && span.tag != 0) {
    if (!std::exchange(has_lost_times_, true))
      warn(
          "the device has not given the times of some kernels, so the trace has no length for "
          "them");
    times.emplace(earliest, earliest);
  }
  if (!times) return Progress::unfinished;
  if (span.tag == 0) all_unmeasured.fetch_sub(1, std::memory_order_relaxed);
  const Time begin = std::max({times->first, earliest, span.not_before});
  const Time end = std::max(begin, std::min(times->second, span.not_after));
  queue.measured_until = end;
  span.work->node->note_span_end(end);
  measured.push_back({&queue,
                      {std::move(span.work), queue.track, begin, end, span.enqueued,
                       span.is_replayed, resident_threads_}});
  queue.spans.pop_front();
  return Progress::measured;
}

std::optional<std::pair<Time, Time>> Timeline::times_of_events(const Span& span, Time earliest) {
  if (!is_usable() || !(*span.end)->finished()) return std::nullopt;
  if (const auto begin = (*span.begin)->host_time())
    return std::pair(time_of(*begin), time_of((*span.end)->host_time().value_or(*begin)));
  const double seconds = clock_.seconds(span.begin);
  const Time begin = nanoseconds(seconds);
  const Time end = nanoseconds(seconds + (*span.end)->seconds_since(**span.begin));
  offset_.began_after(begin, earliest);
  offset_.began_after(end, span.not_before);
  offset_.ended_before(end, now());
  return std::pair(offset_.to_host(begin), offset_.to_host(end));
}

void Timeline::write() {
  std::unique_lock lock(mutex_);
  std::vector<Measured> measured = std::exchange(measured_, {});
  lock.unlock();
  for (auto& [queue, slice] : measured) {
    if (!queue->open.subject) open_tracks_.push_back(queue);
    if (slice.subject == queue->open.subject) {
      queue->open.end = slice.end;
      slice.subject.reset();
    } else {
      write_open_slice(*queue);
      queue->open = std::move(slice);
    }
  }
  all_pending.fetch_sub(measured.size(), std::memory_order_relaxed);
  for (QueueTrack* const queue : open_tracks_) {
    // With no other owner, the work can get no further span.
    if (is_only_owner(queue->open.subject)) write_open_slice(*queue);
  }
  std::erase_if(open_tracks_, [](const QueueTrack* queue) { return !queue->open.subject; });
}

void Timeline::close() {
  write();
  take_new_spans();
  for (auto& [native, queue] : tracks_) {
    write_open_slice(queue);
    const Subject* last = nullptr;
    for (const Span& span : queue.spans) {
      const Subject& work = *span.work;
      if (std::exchange(last, &work) != &work && work.category != Category::order)
        log_.write_unfinished(work, {queue.track, span.enqueued});
    }
  }
}

void Timeline::take_new_spans() {
  std::unique_lock lock(mutex_);
  auto spans = std::exchange(new_spans_, {});
  lock.unlock();
  for (auto& [native, span] : spans) {
    if (span.tag == 0) all_unseen.fetch_sub(1, std::memory_order_relaxed);
    const auto [at, is_new] = tracks_.try_emplace(native);
    QueueTrack& queue = at->second;
    if (is_new) {
      queue.track = {process_, ((process_ - 1) * kQueueNumbersOfDevice) + tracks_.size() - 1};
      log_.name_track(queue.track,
                      span.is_on_caller ? "calling thread" : concat("queue ", queues_++));
    }
    queue.spans.push_back(std::move(span));
  }
}

void Timeline::write_open_slice(QueueTrack& queue) {
  if (queue.open.subject) log_.write(std::exchange(queue.open, {}));
}

}  // namespace sluice::trace
