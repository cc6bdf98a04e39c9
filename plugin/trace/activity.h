#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "support/origin.h"
#include "trace/busy_meter.h"
#include "trace/trace.h"

namespace sluice {

/// Times the work of one device while a meter or the trace wants that. Thread safe.
class Activity final : public QueueTimer {
 public:
  Activity(backend::Backend& backend, int device);

  /// Once it is recorded, it must live until it has finished.
  [[nodiscard]] TimedEvent new_timed_event() {
    return std::make_shared<const EventPool::Lease>(events_.acquire());
  }

  /// Whether a meter or the trace wants its work timed.
  [[nodiscard]] bool is_timed() const { return is_timed_.load(std::memory_order_relaxed); }
  /// Whether that takes events around each launch too. They rule out replay and stores.
  [[nodiscard]] bool times_launches_with_events() const {
    return is_timed() && (has_meters_.load(std::memory_order_relaxed) || why_no_tags() != nullptr);
  }
  /// Null if there is no trace.
  [[nodiscard]] trace::Timeline* timeline() const { return timeline_; }

  /// For an interop object's queue. Null while no trace is being written.
  [[nodiscard]] std::shared_ptr<trace::ForeignWorkTracer> trace_foreign_work(backend::Queue& queue,
                                                                             const Site& init);

  /// Calls `work`, which puts operations on the queue. While `is_timed`, it gets events around it.
  void time(backend::Queue& queue, const std::function<void()>& work) override;

  /// Does not start the device.
  [[nodiscard]] std::shared_ptr<BusyMeter> start_meter();
  /// Blocks until the work that was enqueued in between has finished, and returns its seconds.
  double stop_meter(const std::shared_ptr<BusyMeter>& meter);

 private:
  [[nodiscard]] const char* why_no_tags() const;

  backend::Backend& backend_;
  EventPool events_;
  trace::Timeline* const timeline_;
  // Stored under mutex_. Relaxed: the program orders a meter with the work that it is to see.
  std::atomic<bool> is_timed_;
  std::atomic<bool> has_meters_{false};
  std::mutex mutex_;  // Guards the list and the meters in it.
  std::vector<std::shared_ptr<BusyMeter>> meters_;
};

}  // namespace sluice
