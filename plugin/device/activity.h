#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "device/busy_meter.h"

namespace sluice {

/// Times the work of one device while any meter wants that. Thread safe.
class Activity : Immovable {
 public:
  explicit Activity(backend::Backend& backend);

  /// Not yet recorded. It must live until it has finished.
  [[nodiscard]] Stamp new_stamp() {
    return std::make_shared<const EventPool::Lease>(events_.acquire());
  }

  [[nodiscard]] bool is_metered() const { return is_metered_.load(std::memory_order_relaxed); }

  /// Calls `work`, which puts operations on the queue.
  template <class Work>
  void time(backend::Queue& queue, const Work& work) {
    if (is_metered()) [[unlikely]] {
      time_metered(queue, work);
    } else {
      work();
    }
  }

  /// Does not start the device.
  [[nodiscard]] std::shared_ptr<BusyMeter> start_meter();
  /// Blocks until the work that was enqueued in between has finished, and returns its seconds.
  double stop_meter(const std::shared_ptr<BusyMeter>& meter);

 private:
  void time_metered(backend::Queue& queue, const std::function<void()>& work);

  EventPool events_;
  // Stored under mutex_. Relaxed: the program orders a meter with the work that it is to see.
  std::atomic<bool> is_metered_{false};
  std::mutex mutex_;  // Guards the list and the meters in it.
  std::vector<std::shared_ptr<BusyMeter>> meters_;
};

}  // namespace sluice
