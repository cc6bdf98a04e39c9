#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "support/origin.h"

namespace sluice {

/// Where in one queue each region was last launched. A GPU does not say which kernel has failed,
/// so a message can only list those that were not seen to finish. Thread safe.
class FlightLog {
 public:
  /// By one thread at a time.
  void note(const Site& region, std::uint64_t count) {
    if (last_ == nullptr || last_->region != region) {
      const std::lock_guard lock(mutex_);
      last_ = &launches_[region.kernel];
      last_->region = region;
    }
    last_->count.store(count, std::memory_order_relaxed);
  }

  /// The regions that were launched behind the first `count` operations.
  [[nodiscard]] std::vector<Site> after(std::uint64_t count) {
    std::vector<Site> regions;
    const std::lock_guard lock(mutex_);
    for (const auto& [kernel, launch] : launches_) {
      if (launch.count.load(std::memory_order_relaxed) > count) regions.push_back(launch.region);
    }
    return regions;
  }

 private:
  struct Launch {
    Site region;  // Its module stays loaded until the launch has finished, and no longer.
    std::atomic<std::uint64_t> count{0};  // Relaxed: it is only for a message.
  };

  Launch* last_ = nullptr;  // Only for `note`.
  std::mutex mutex_;        // Not the queue's own, which a failing thread may hold.
  std::unordered_map<const char*, Launch> launches_;  // Guarded by mutex_.
};

}  // namespace sluice
