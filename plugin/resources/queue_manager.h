#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "backend/backend.h"
#include "resources/resource_pool.h"
#include "resources/tracked_queue.h"

namespace sluice {

/// Decides which queue of a device a stream runs on, by counting each queue's busy users.
class QueueManager : Immovable {
  // Relaxed is enough: the count only guides the choice of a queue. Two streams on one queue are
  // slower, not wrong, and everything that they share passes through the queue's own lock.
  using Users = std::atomic<std::uint32_t>;

 public:
  /// Counts as one busy user of a queue until it is destroyed.
  class Use {
   public:
    Use() = default;
    [[nodiscard]] TrackedQueue& queue() const { return *queue_; }
    /// Whether all queues were busy when it was taken.
    [[nodiscard]] bool is_shared() const { return is_shared_; }

   private:
    friend QueueManager;
    struct Leave {
      void operator()(Users* users) const { users->fetch_sub(1, std::memory_order_relaxed); }
    };

    TrackedQueue* queue_ = nullptr;
    bool is_shared_ = false;
    std::unique_ptr<Users, Leave> users_;          // Of a shared queue.
    ResourcePool<TrackedQueue>::Lease exclusive_;  // The one user of any other is its lease.
  };

  /// A stream stays a user until someone sees its work finish, and asking the device about one
  /// queue costs half as much as a launch.
  enum class Search {
    thorough,  // Asks about every queue before it takes all for busy.
    quick,     // Asks only now and then, so a flood of regions may share queues needlessly.
  };

  QueueManager(backend::Backend& backend, std::size_t limit);
  ~QueueManager();

  /// An idle queue, else a new one up to the limit, else the least used, with ties in rotation.
  /// To a quick search, all are tied that have no more users than the average. On a device that
  /// does not track busy queues, none is idle and all are tied.
  [[nodiscard]] Use acquire(Search search = Search::thorough);

  /// A queue that nothing else will use meanwhile, since foreign work may stall it.
  /// Such queues are outside the limit.
  [[nodiscard]] Use acquire_exclusive();

  /// Blocks until the work now on the shared queues has finished, and retires what it can of the
  /// exclusive ones.
  void drain();

  /// Retires what has finished on the exclusive queues.
  void poll_exclusive();

  /// Makes a call that waits for the whole device, in a standstill. Returns false instead if the
  /// queues still have work at `give_up_at`, which by default is at once.
  bool while_idle(const std::function<void()>& call, Standstill::Clock::time_point give_up_at = {});

  EventPool& events() { return events_; }

  /// Behind all that was submitted to any queue.
  [[nodiscard]] MarkSet tails();
  /// On every queue; see TrackedQueue::start_buffering.
  void stop_buffering();

  /// Lets the idle queues end their threads.
  void stop_threads();

  [[nodiscard]] std::vector<Site> regions_in_flight();

  /// The number of busy users of each shared queue.
  [[nodiscard]] std::vector<std::uint32_t> loads() const;

 private:
  using Clock = std::chrono::steady_clock;

  using Claim = std::optional<std::size_t>;  // An index into shared_.

  /// Precedes the first work that does not block its thread.
  void expect_overlap();
  [[nodiscard]] bool is_idle();
  Claim claim_idle();
  bool poll_shared(Search search);
  Claim claim_new();
  [[nodiscard]] std::uint32_t most_users_to_join(Search search, std::size_t count) const;
  std::size_t claim_busy(Search search);
  std::unique_ptr<TrackedQueue> create_exclusive();
  [[nodiscard]] std::span<const std::unique_ptr<TrackedQueue>> shared_queues() const {
    return {shared_.data(), shared_count_.load()};
  }
  std::vector<TrackedQueue*> exclusive_queues();

  backend::Backend& backend_;
  const bool tracks_busy_queues_;
  EventPool events_;
  Standstill standstill_;
  std::mutex reserving_mutex_;
  Clock::time_point next_try_to_reserve_;  // Guarded by reserving_mutex_.
  // Stored under reserving_mutex_. Relaxed: it publishes nothing.
  std::atomic<bool> has_reserved_{false};

  std::mutex growth_mutex_;  // Held to fill the next element of shared_.
  // Never resized. Elements below shared_count_ are published by its store, which is sequentially
  // consistent for the sake of standstill_.
  std::vector<std::unique_ptr<TrackedQueue>> shared_;
  std::vector<Users> users_;  // Of each of shared_; apart from them, to be quick to scan.
  std::atomic<std::size_t> shared_count_{0};
  std::atomic<std::size_t> rotation_{0};       // Relaxed: a hint.
  std::atomic<Clock::time_point> next_sweep_;  // Relaxed: a hint.

  ResourcePool<TrackedQueue> exclusive_pool_;
  std::mutex exclusive_mutex_;
  std::vector<TrackedQueue*> exclusive_queues_;  // Guarded by exclusive_mutex_.
};

}  // namespace sluice
