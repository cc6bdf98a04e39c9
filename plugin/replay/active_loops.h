#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace sluice {

/// Counts the parents that have a loop in flight on one device, replayed or not. Two queues on one
/// hardware channel can take turns kernel by kernel, but a graph keeps the channel to itself. So
/// with more loops than channels, none should be replayed. Thread safe.
class ActiveLoops {
 public:
  explicit ActiveLoops(std::size_t channels) : channels_(channels) {}

  /// The parent counts for as long as `work` lives.
  void note(std::uint64_t parent, std::weak_ptr<const void> work) {
    const std::lock_guard lock(mutex_);
    std::erase_if(loops_, [](const auto& loop) { return loop.second.expired(); });
    loops_[parent] = std::move(work);
    is_crowded_.store(loops_.size() > channels_, std::memory_order_relaxed);
  }

  /// Whether the last `note` found more loops than channels.
  [[nodiscard]] bool is_crowded() const { return is_crowded_.load(std::memory_order_relaxed); }

 private:
  const std::size_t channels_;
  std::atomic<bool> is_crowded_{false};  // Stored under mutex_. Relaxed: a hint.
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::weak_ptr<const void>> loops_;  // Guarded by mutex_.
};

}  // namespace sluice
