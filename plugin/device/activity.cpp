#include "device/activity.h"

namespace sluice {

Activity::Activity(backend::Backend& backend)
    : events_([&backend] { return backend.create_event(backend::Timing::timed); }) {}

std::shared_ptr<BusyMeter> Activity::start_meter() {
  const std::lock_guard lock(mutex_);
  is_metered_.store(true, std::memory_order_relaxed);
  return meters_.emplace_back(std::make_shared<BusyMeter>());
}

double Activity::stop_meter(const std::shared_ptr<BusyMeter>& meter) {
  std::unique_lock lock(mutex_);
  std::erase(meters_, meter);
  is_metered_.store(!meters_.empty(), std::memory_order_relaxed);
  lock.unlock();
  return meter->finish();
}

void Activity::time_metered(backend::Queue& queue, const std::function<void()>& work) {
  const auto span = std::make_shared<BusyMeter::Span>(new_stamp(), new_stamp());
  std::unique_lock lock(mutex_);
  const bool is_wanted = !meters_.empty();  // If not, nothing would keep its stamps alive.
  for (const auto& meter : meters_) meter->add(span);
  lock.unlock();
  if (!is_wanted) {
    work();
    return;
  }
  // A meter would wait for ever for a span that does not end.
  const auto end = [&] {
    or_fatal([&] { queue.record(**span->end); });
    span->is_recorded.store(true, std::memory_order_release);
  };
  or_fatal([&] { queue.record(**span->begin); });
  try {
    work();
  } catch (const std::exception&) {
    end();
    throw;
  }
  end();
}

}  // namespace sluice
