#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "backend/deferred_calls.h"
#include "support/lifetime.h"
#include "support/spin_lock.h"
#include "support/thread_pool.h"

namespace sluice::backend::cuda {

/// The driver calls for one queue that have been accepted but not yet made. A launch takes the
/// driver longer than all of the runtime's own work, but the driver takes several at once; so a
/// thread that floods it leaves the calls to Submitters. They are made in order, one at a time, by
/// a submitter or by whoever needs them made. Thread safe.
class Backlog : Immovable {
 public:
  /// Names one call, and with it all before it. The default one has always been made.
  struct Ticket {
    Backlog* backlog = nullptr;
    std::uint64_t count = 0;

    [[nodiscard]] bool made() const {
      return backlog == nullptr || backlog->made_.load(std::memory_order_acquire) >= count;
    }
    /// Blocks until it is made. A deferred call may do this for any ticket older than its own.
    void flush() const;
  };

  /// The submit threads. They serve all backlogs, oldest call first; Flood says why.
  class Submitters : public ThreadPool {
   public:
    explicit Submitters(std::size_t count)
        : ThreadPool("sluice-submit", count, stack::Use::runtime, WithoutThreads::run_on_poster) {}

   private:
    friend Backlog;
    std::atomic<const Backlog*> last_served_{nullptr};  // Relaxed: a hint.
  };

  explicit Backlog(Submitters& submitters) : submitters_(submitters) {}
  ~Backlog();

  /// The call waits for the next `hand_over` or `flush`. See DeferredCalls::add.
  template <class Function>
  Ticket defer(Function function, Arguments arguments = {}) {
    const std::lock_guard lock(mutex_);
    calls_.add(std::move(function), arguments);
    const std::uint64_t count = accepted_.load(std::memory_order_relaxed) + 1;
    accepted_.store(count, std::memory_order_release);
    return {this, count};
  }
  /// Has a submitter make the calls deferred so far.
  void hand_over();
  [[nodiscard]] Ticket last() { return {this, accepted_.load(std::memory_order_acquire)}; }

 private:
  /// A submitter's job: the calls up to that count, and those that are added to it meanwhile.
  void make_job(std::uint64_t name);
  void try_to_make(std::uint64_t count);

  Submitters& submitters_;
  std::atomic<bool> making_{false};  // A lock that is only ever tried: acquire and release.
  // Release and acquire: whoever sees a count also sees the effects of those calls.
  std::atomic<std::uint64_t> made_{0};
  std::atomic<std::uint64_t> accepted_{0};  // Stored under mutex_, with release.
  std::atomic<std::size_t> posted_{0};      // Release and acquire, for the destructor.
  SpinLock mutex_;                          // Guards all that follows.
  DeferredCalls calls_;
  std::uint64_t handed_over_ = 0;
  std::uint64_t open_job_ = 0;  // The count of its ticket; zero if no job can be added to.
};

}  // namespace sluice::backend::cuda
