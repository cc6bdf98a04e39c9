#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "backend/backend.h"
#include "resources/flight_log.h"
#include "resources/mark.h"
#include "resources/memory_pool.h"
#include "resources/resource_pool.h"
#include "resources/standstill.h"
#include "support/alarm.h"

namespace sluice {

class Stream;

using EventPool = ResourcePool<backend::Event>;
using SharedEvent = std::shared_ptr<const EventPool::Lease>;

/// Times what is sent to a queue. It is called under the queue's lock, and so in the queue's order.
class QueueTimer : Immovable {
 public:
  virtual ~QueueTimer() = default;
  virtual void time(backend::Queue& queue, const std::function<void()>& send) = 0;
};

/// Operations that go into a queue with nothing between them, and count as one.
struct OperationGroup {
  std::span<backend::Operation> operations;  // Submitting them uses them up.
  const Site* region = nullptr;              // If it is the launch of one.
  QueueTimer* timer = nullptr;

  /// Null unless it is one launch.
  [[nodiscard]] backend::Launch* launch() const {
    return operations.size() == 1 ? std::get_if<backend::Launch>(operations.data()) : nullptr;
  }
};

/// Launches that a queue has counted, but that are kept back to reach the device together.
class LaunchBuffer : Immovable {
 public:
  enum class Added {
    kept,
    sent_some,  // Launches have gone to the device since the one before was added.
    refused,    // It has been flushed, from another queue.
  };

  virtual ~LaunchBuffer() = default;

  /// How many of the queue's last operations it answers for.
  [[nodiscard]] virtual std::size_t count() const = 0;
  /// How long it may go without sending anything, before it is flushed.
  [[nodiscard]] virtual std::chrono::microseconds patience() const = 0;
  virtual Added add(const backend::Launch& launch) = 0;
  /// Sends all that it has. Calls `note` with an event at each position that may be waited for.
  virtual void flush(const std::function<void(SharedEvent)>& note) = 0;
};

/// A back end's queue with a count of its operations, so that a Mark can name a position in it.
/// Events are recorded only where someone may wait, and no thread watches the queue: whoever
/// learns of progress retires what has finished.
class TrackedQueue : Immovable {
 public:
  TrackedQueue(std::unique_ptr<backend::Queue> native, EventPool& events,
               const Standstill& standstill, bool is_exclusive = false)
      : native_(std::move(native)),
        events_(events),
        standstill_(standstill),
        is_exclusive_(is_exclusive) {}

  // Each of these four adds one operation, and returns the mark behind it. Work of different
  // `waiter_group`s can be waited for apart, since an event is recorded between them.
  Mark submit(const void* waiter_group, const OperationGroup& group);
  /// Makes later operations wait, on the device, for a mark of another queue.
  Mark submit_wait(const void* waiter_group, Mark other);
  Mark submit_record(const void* waiter_group, backend::Event& event);
  /// Empty if the back end refuses the gate.
  std::optional<Mark> try_close_gate(const void* waiter_group, backend::GateNeed need);

  /// Lets the waiter group `owner` put launches in the buffer. That ends, and the buffer is
  /// flushed, as soon as the queue gets anything else, or someone asks about those launches, or its
  /// patience ends.
  void start_buffering(const void* owner, std::shared_ptr<LaunchBuffer> buffer);
  void stop_buffering(const void* owner);
  /// A hint; null if there is no buffer.
  [[nodiscard]] const void* buffer_owner() const {
    return buffer_owner_.load(std::memory_order_relaxed);
  }
  /// Counts the launch, puts it in the owner's buffer, and keeps the owner until it has finished.
  /// Empty if the buffer has been flushed. The group's timer, if any, must put nothing in the
  /// queue.
  std::optional<Mark> try_buffer(const std::shared_ptr<Stream>& owner,
                                 const OperationGroup& launch);

  /// A mark behind everything in the queue, including what the program put there itself.
  Mark fence();

  /// Keeps `resource` alive until the first `count` operations have finished.
  void keep(std::uint64_t count, std::shared_ptr<const void> resource);

  /// A buffer that the operations of this queue may share, since they run one at a time.
  std::shared_ptr<const Buffer> shared_buffer(const std::function<Buffer()>& allocate);

  /// Asks the device for progress, and sends it the first `awaited` operations. Does not wait for
  /// it.
  void poll(std::uint64_t awaited = 0);
  /// Polls, and returns whether all has finished.
  [[nodiscard]] bool is_idle();
  /// Blocks until the first `count` operations have finished.
  void synchronize(std::uint64_t count);
  /// Blocks until all that is in the queue has finished, and what it kept has been given back.
  void drain();

  /// The regions that have not been seen to finish.
  [[nodiscard]] std::vector<Site> regions_in_flight() {
    return flight_log_.after(finished_count());
  }

  void protect(std::uint64_t count);
  [[nodiscard]] Mark tail();

  [[nodiscard]] std::uint64_t finished_count() const {
    return finished_.load(std::memory_order_acquire);
  }

  /// Whether it is one that foreign work may be put on.
  [[nodiscard]] bool is_exclusive() const { return is_exclusive_; }
  [[nodiscard]] backend::Queue& native() const { return *native_; }

 private:
  static constexpr std::uint64_t kOperationsPerPoll = 128;

  struct Recorded {
    std::uint64_t count = 0;
    SharedEvent event;
  };
  struct Kept {
    std::uint64_t count;
    std::shared_ptr<const void> resource;
  };
  using Lock = std::unique_lock<std::mutex>;

  /// Takes the lock at a time when there is no standstill.
  Lock lock_for_work();

  // These need the lock; those that take it over release it before resources are destroyed.
  void prepare_for(const void* waiter_group);
  void record_tail();
  template <class Pointer>
  void add_kept(std::uint64_t count, Pointer&& resource);
  [[nodiscard]] std::uint64_t sent() const { return submitted_ - (buffer_ ? buffer_->count() : 0); }
  void end_buffering();
  std::uint64_t query();
  Mark count_operation(Lock lock);
  void poll_if_due(Lock lock);
  void retire(std::uint64_t count, Lock lock);

  std::optional<Alarm::Clock::time_point> end_buffering_if_due();

  /// The first event at or after `count`; without an event if that position has been reached.
  Recorded event_covering(std::uint64_t count);

  const std::unique_ptr<backend::Queue> native_;
  EventPool& events_;
  const Standstill& standstill_;
  const bool is_exclusive_;
  // Stored under mutex_, with release; an acquire load then sees what the operations wrote.
  std::atomic<std::uint64_t> finished_{0};
  // Threads that are giving resources back. It rises before finished_ does, and falls with release.
  std::atomic<unsigned> retiring_{0};
  // Stored under mutex_. Relaxed: elsewhere it is a hint.
  std::atomic<const void*> buffer_owner_{nullptr};
  FlightLog flight_log_;

  std::mutex mutex_;  // Guards all that follows.
  std::uint64_t submitted_ = 0;
  const void* last_waiter_group_ = nullptr;
  bool tail_protected_ = false;
  std::deque<Recorded> recorded_;  // recorded_ and kept_ are in order of count.
  std::deque<Kept> kept_;
  std::weak_ptr<const Buffer> shared_buffer_;
  std::shared_ptr<LaunchBuffer> buffer_;  // Has the last of the submitted operations.
  Alarm::Clock::time_point flush_at_;
  bool alarm_is_set_ = false;
  Alarm alarm_{[this] { return end_buffering_if_due(); }};  // Last, so that it ends first.
};

}  // namespace sluice
