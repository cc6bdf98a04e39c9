#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>

#include "support/lifetime.h"

namespace sluice::backend {

class Submitters;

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

  explicit Backlog(Submitters& submitters) : submitters_(submitters) {}
  ~Backlog();

  /// The call waits for the next `hand_over` or `flush`. If the backlog has grown long, the caller
  /// makes some of its calls.
  Ticket defer(std::function<void()> call);
  /// Has a submitter make the calls deferred so far.
  void hand_over();
  [[nodiscard]] Ticket last() { return {this, accepted_.load(std::memory_order_acquire)}; }

 private:
  friend Submitters;
  void try_to_make(std::uint64_t count);

  Submitters& submitters_;
  std::atomic<bool> making_{false};  // A lock that is only ever tried: acquire and release.
  // Release and acquire: whoever sees a count also sees the effects of those calls.
  std::atomic<std::uint64_t> made_{0};
  std::atomic<std::uint64_t> accepted_{0};     // Stored under mutex_, with release.
  std::atomic<std::uint64_t> handed_over_{0};  // Relaxed: it only elects who posts a ticket.
  std::atomic<std::size_t> posted_{0};         // Release and acquire, for the destructor.
  std::mutex mutex_;
  std::deque<std::function<void()>> calls_;  // Guarded by mutex_.
};

/// Threads that make the deferred calls of all backlogs, oldest first: streams share hardware
/// channels, on which any other order makes them wait for each other. They start with the first
/// call, and sleep soon after the last.
class Submitters : Immovable {
 public:
  /// Must not be destroyed once it has been used.
  explicit Submitters(std::size_t count) : count_(count) {}
  [[nodiscard]] bool available() const { return count_ > 0; }

 private:
  friend Backlog;
  void post(Backlog::Ticket ticket);
  Backlog::Ticket take();
  [[noreturn]] void work();

  const std::size_t count_;
  std::atomic<bool> has_work_{false};  // Relaxed: a hint, so that spinning needs no lock.
  std::mutex mutex_;                   // Guards all that follows.
  std::condition_variable was_posted_;
  std::deque<Backlog::Ticket> tickets_;
  std::size_t started_ = 0;
  std::size_t spinning_ = 0;
};

}  // namespace sluice::backend
