#include "trace/activity.h"

#include "support/options.h"
#include "trace/foreign_work_tracer.h"
#include "trace/scopes.h"

namespace sluice {

Activity::Activity(backend::Backend& backend, int device)
    : backend_(backend),
      events_([&backend] { return backend.create_event(backend::Timing::timed); }),
      timeline_(trace::add_device(backend, device)),
      is_timed_(timeline_ != nullptr) {}

const char* Activity::why_no_tags() const {
  if (options().trace_timing == TraceTiming::events) return "SLUICE_TRACE_TIMING=events";
  return backend_.why_no_kernel_times();
}

std::shared_ptr<trace::ForeignWorkTracer> Activity::trace_foreign_work(backend::Queue& queue,
                                                                       const Site& init) {
  if (timeline_ == nullptr || !trace::is_on()) return nullptr;
  auto work = std::make_shared<trace::ForeignWorkTracer>(
      *timeline_, queue, [this] { return new_timed_event(); }, init);
  trace::watch(work);
  return work;
}

std::shared_ptr<BusyMeter> Activity::start_meter() {
  const std::lock_guard lock(mutex_);
  is_timed_.store(true, std::memory_order_relaxed);
  has_meters_.store(true, std::memory_order_relaxed);
  return meters_.emplace_back(std::make_shared<BusyMeter>());
}

double Activity::stop_meter(const std::shared_ptr<BusyMeter>& meter) {
  std::unique_lock lock(mutex_);
  std::erase(meters_, meter);
  has_meters_.store(!meters_.empty(), std::memory_order_relaxed);
  is_timed_.store(!meters_.empty() || timeline_ != nullptr, std::memory_order_relaxed);
  lock.unlock();
  return meter->finish();
}

void Activity::time(backend::Queue& queue, const std::function<void()>& work) {
  if (!is_timed()) {
    work();
    return;
  }
  const trace::ConstructScope* const construct = trace::ConstructScope::current();
  std::shared_ptr<trace::Subject> traced = construct != nullptr ? construct->work() : nullptr;
  const auto span = std::make_shared<BusyMeter::Span>(new_timed_event(), new_timed_event());
  std::unique_lock lock(mutex_);
  // Only a meter or the trace keeps recorded events alive, so none is recorded without one.
  const bool is_wanted = !meters_.empty() || traced;
  for (const auto& meter : meters_) meter->add(span);
  lock.unlock();
  if (!is_wanted) {
    work();
    return;
  }
  if (const char* const reason = traced && traced->launch() != nullptr ? why_no_tags() : nullptr)
    timeline_->note_events(reason);
  const trace::Time enqueued = traced ? trace::now() : 0;
  or_fatal([&] { queue.record(**span->begin); });
  // A meter would wait for ever for a span that does not end.
  const ScopeExit end([&] {
    or_fatal([&] {
      queue.record(**span->end);
      span->is_recorded.store(true, std::memory_order_release);
      if (traced) timeline_->add(&queue, {std::move(traced), span->begin, span->end, enqueued});
    });
  });
  work();
}

}  // namespace sluice
