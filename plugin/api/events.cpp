// The events of include/sluice/events.h.
#include "api/public_call.h"
#include "api/queue_handle.h"
#include "libomp/interop_scheduling.h"
#include "trace/scopes.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

struct Recording {
  const Device* device;
  TimedEvent timed_event;
  SyncPoint point;

  void wait() const {
    const trace::Wait traced({"queue"});
    wait_for_host_tasks(point.blockers);
    or_fatal([this] { point.wait(); });
    if (check::is_on()) check::Node::current().pass_foreign_work();
  }
};

class Event {
 public:
  static auto& table() { return immortal<HandleTable<Event, 0x51c2'0000'0000>>(); }

  static std::shared_ptr<const Recording> recording_of(sluice_event handle,
                                                       const char* name = "event") {
    process::require_usable();
    const std::shared_ptr<Event> event = table().require(handle, name);
    const std::lock_guard lock(event->mutex_);
    if (!event->last_) throw Error(Error::Cause::bad_argument, name, " has never been recorded");
    return event->last_;
  }

  /// `record_event` records a timed event, and returns the point behind it.
  template <class Record>
  void record(Device& device, const Record& record_event) {
    const TimedEvent timed_event = device.activity().new_timed_event();
    auto made = std::make_shared<const Recording>(
        Recording{&device, timed_event, record_event(timed_event)});
    const std::lock_guard lock(mutex_);
    last_.swap(made);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const Recording> last_;  // Guarded by mutex_.
};

SyncPoint record_on(InteropObject& object, const TimedEvent& timed_event) {
  const std::shared_ptr<linalg::CallQueue> queue = object.queue();
  if (!queue) return object.end_of_stream(timed_event);
  if (object.stream_is_used()) queue->follow(object.end_of_stream());
  return queue->end(timed_event);
}

}  // namespace

sluice_status sluice_event_create(sluice_event* event) {
  return public_call(__func__, [&] {
    require_argument(event != nullptr, "event is null");
    *event = static_cast<sluice_event>(Event::table().add(std::make_shared<Event>()));
  });
}

sluice_status sluice_event_destroy(sluice_event event) {
  return public_call(__func__, [&] {
    if (event != nullptr && Event::table().require(event, "event")) Event::table().remove(event);
  });
}

sluice_status sluice_event_record(sluice_event event, sluice_queue queue) {
  return public_call(__func__, [&] {
    const std::shared_ptr<linalg::CallQueue> calls = QueueHandle::find(queue)->queue;
    Event::table()
        .require(event, "event")
        ->record(calls->device(),
                 [&](const TimedEvent& timed_event) { return calls->end(timed_event); });
  });
}

sluice_status sluice_event_record_on_interop(sluice_event event, void* interop) {
  return public_call(__func__, [&] {
    process::require_usable();
    const std::shared_ptr<InteropObject> object = require_object(interop);
    Event::table()
        .require(event, "event")
        ->record(object->device(),
                 [&](const TimedEvent& timed_event) { return record_on(*object, timed_event); });
  });
}

sluice_status sluice_event_query(sluice_event event, int* is_reached) {
  return public_call(__func__, [&] {
    require_argument(is_reached != nullptr, "is_reached is null");
    const auto recording = Event::recording_of(event);
    yield_to_host_tasks(recording->point.blockers);
    *is_reached = or_fatal([&] { return recording->point.reached(); }) ? 1 : 0;
    if (*is_reached != 0) trace::measure();
  });
}

sluice_status sluice_event_synchronize(sluice_event event) {
  return public_call(__func__, [&] { Event::recording_of(event)->wait(); });
}

sluice_status sluice_queue_wait_event(sluice_queue queue, sluice_event event) {
  return public_call(__func__, [&] {
    QueueHandle::find(queue)->queue->follow(Event::recording_of(event)->point);
  });
}

sluice_status sluice_event_elapsed(sluice_event start, sluice_event stop, double* seconds) {
  return public_call(__func__, [&] {
    require_argument(seconds != nullptr, "seconds is null");
    const auto first = Event::recording_of(start, "start");
    const auto last = Event::recording_of(stop, "stop");
    if (first->device != last->device) {
      throw Error(Error::Cause::bad_argument, "start was recorded on device ",
                  first->device->number(), ", but stop on device ", last->device->number());
    }
    first->wait();
    last->wait();
    *seconds = (*last->timed_event)->seconds_since(**first->timed_event);
  });
}
