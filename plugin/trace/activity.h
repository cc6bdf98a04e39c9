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

  [[nodiscard]] bool is_metered() const { return is_metered_.load(std::memory_order_relaxed); }

  /// For an interop object's queue. Null while no trace is being written.
  [[nodiscard]] std::shared_ptr<trace::ForeignWorkTracer> trace_foreign_work(backend::Queue& queue,
                                                                             const Site& init);

  /// Calls `work`, which puts operations on the queue. It is timed only while `is_metered`.
  void time(backend::Queue& queue, const std::function<void()>& work) override;

  /// Does not start the device.
  [[nodiscard]] std::shared_ptr<BusyMeter> start_meter();
  /// Blocks until the work that was enqueued in between has finished, and returns its seconds.
  double stop_meter(const std::shared_ptr<BusyMeter>& meter);

 private:
  EventPool events_;
  trace::Timeline* const timeline_;
  // Stored under mutex_. Relaxed: the program orders a meter with the work that it is to see.
  std::atomic<bool> is_metered_;
  std::mutex mutex_;  // Guards the list and the meters in it.
  std::vector<std::shared_ptr<BusyMeter>> meters_;
};

}  // namespace sluice
