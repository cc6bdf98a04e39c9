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

Time nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

}  // namespace

Timeline::Timeline(Log& log, backend::Backend& backend, int device)
    : log_(log),
      backend_(backend),
      process_(kFirstDeviceProcess + static_cast<std::uint64_t>(device)) {
  const backend::Description& description = backend.description();
  Members facts;
  facts.number("device", static_cast<std::uint64_t>(device)).text("model", description.name);
  facts.flag("is_host", description.is_host);
  facts.number("max_queues", options().max_queues.value_or(description.max_queues));
  log_.describe("sluice_device", facts.number("default_queues", description.max_queues));
  log_.name_process(process_, concat("device ", device, " (", description.name, ')'));
}

void Timeline::add(const backend::Queue& queue, Span span) {
  if (has_failed_.load(std::memory_order_relaxed)) return;
  all_pending.fetch_add(1, std::memory_order_relaxed);
  all_unseen.fetch_add(1, std::memory_order_relaxed);
  const std::lock_guard lock(mutex_);
  new_spans_.emplace_back(&queue, std::move(span));
}

bool Timeline::is_usable() {
  return !has_failed_.load(std::memory_order_relaxed) && !backend_.was_reset();
}

void Timeline::measure() {
  take_new_spans();
  std::vector<Finished> finished = take_finished();
  const Time now = log_.now();
  for (const Finished& each : finished) {
    offset_.began_after(each.begin, each.span.enqueued);
    offset_.began_after(each.end, each.span.not_before);
  }
  for (const Finished& each : finished) offset_.ended_before(each.end, now);
  for (Finished& each : finished) {
    each.begin = offset_.to_host(each.begin);
    each.end = offset_.to_host(each.end);
    each.span.begin = each.span.end = nullptr;
  }
  const std::lock_guard lock(mutex_);
  std::ranges::move(finished, std::back_inserter(measured_));
}

void Timeline::write() {
  std::unique_lock lock(mutex_);
  std::vector<Finished> measured = std::exchange(measured_, {});
  lock.unlock();
  for (Finished& each : measured) add_to_slice(each);
  all_pending.fetch_sub(measured.size(), std::memory_order_relaxed);
  for (QueueTrack* const queue : open_tracks_) {
    // With no other owner, the work can get no further span.
    if (is_only_owner(queue->open.work)) write_open_slice(*queue);
  }
  std::erase_if(open_tracks_, [](const QueueTrack* queue) { return !queue->open.work; });
}

void Timeline::close() {
  write();
  take_new_spans();
  for (auto& [native, queue] : tracks_) {
    write_open_slice(queue);
    const Work* last = nullptr;
    for (const Span& span : queue.spans) {
      Work& work = *span.work;
      if (std::exchange(last, &work) == &work || span.begin == span.end) continue;
      log_.add_unfinished(work.name, {queue.track, span.enqueued},
                          Members(work.arguments).include(work.totals));
    }
  }
}

void Timeline::take_new_spans() {
  std::unique_lock lock(mutex_);
  auto spans = std::exchange(new_spans_, {});
  lock.unlock();
  all_unseen.fetch_sub(spans.size(), std::memory_order_relaxed);
  for (auto& [native, span] : spans) {
    const auto [at, is_new] = tracks_.try_emplace(native);
    QueueTrack& queue = at->second;
    if (is_new) {
      const std::size_t number = tracks_.size() - 1;
      queue.track = {process_, ((process_ - 1) * kQueueNumbersOfDevice) + number};
      log_.name_track(queue.track, concat("queue ", number));
    }
    queue.spans.push_back(std::move(span));
  }
}

// A span may be found finished after its predecessor's queue was looked at. The second look takes
// that one too, so that both are placed with the same offset and keep their order.
std::vector<Timeline::Finished> Timeline::take_finished() {
  std::vector<Finished> finished;
  const auto has_spans = [](const auto& entry) { return !entry.second.spans.empty(); };
  if (std::ranges::none_of(tracks_, has_spans) || !is_usable()) return finished;
  try {
    take_finished(std::numeric_limits<Time>::max(), finished);
    if (!finished.empty())
      take_finished(std::ranges::max_element(finished, {}, &Finished::end)->end, finished);
  } catch (const Error& error) {
    has_failed_.store(true, std::memory_order_relaxed);
    warn(concat("the trace of device ", process_ - kFirstDeviceProcess,
                " ends here: ", error.what()));
  }
  return finished;
}

void Timeline::take_finished(Time latest_end, std::vector<Finished>& finished) {
  for (auto& [native, queue] : tracks_) {
    for (; !queue.spans.empty() && (*queue.spans.front().end)->finished();
         queue.spans.pop_front()) {
      Span& span = queue.spans.front();
      const double begin = clock_.seconds(span.begin);
      const Time end = nanoseconds(begin + (*span.end)->seconds_since(**span.begin));
      if (end > latest_end) break;
      finished.push_back({&queue, std::move(span), nanoseconds(begin), end});
    }
  }
}

void Timeline::add_to_slice(Finished& finished) {
  Span& span = finished.span;
  OpenSlice& open = finished.queue->open;
  const Time begin = std::max({finished.begin, span.not_before, open.end});
  const Time end = std::max(begin, std::min(finished.end, span.not_after));
  const std::shared_ptr<Work> work = std::move(span.work);
  if (!open.work) open_tracks_.push_back(finished.queue);
  if (work != open.work) {
    write_open_slice(*finished.queue);
    open = {.work = work, .begin = begin};
  }
  open.end = end;
}

void Timeline::write_open_slice(QueueTrack& queue) {
  const std::shared_ptr<Work> work = std::move(queue.open.work);
  if (!work) return;
  Members arguments = work->arguments;
  if (std::exchange(work->has_slice, true)) {
    arguments.flag("continued", true);
  } else {
    arguments.include(work->totals);
  }
  log_.add({work->category, work->name, queue.track, queue.open.begin, queue.open.end}, arguments,
           work->node);
}

}  // namespace sluice::trace
