#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "backend/backend.h"
#include "resources/flight_log.h"
#include "resources/mark.h"
#include "resources/memory_pool.h"
#include "resources/resource_pool.h"

namespace sluice {

using EventPool = ResourcePool<backend::Event>;

/// A back end's queue with a count of its operations, so that a Mark can name a place in it.
/// Events are recorded only where someone may wait, and no thread watches the queue: whoever
/// learns of progress retires what has finished.
class Queue : Immovable {
 public:
  Queue(std::unique_ptr<backend::Queue> native, EventPool& events)
      : native_(std::move(native)), events_(events) {}
  ~Queue() = default;

  /// Calls `work(backend::Queue&)` with no other submitter in between.
  /// A change of `audience` keeps the earlier work waitable without this. `region` is what the work
  /// launches, if anything.
  template <class Work>
  Mark submit(const void* audience, const Work& work, const Site* region = nullptr) {
    std::unique_lock lock(mutex_);
    prepare_for(audience);
    if (region != nullptr) flight_log_.note(*region, submitted_ + 1);
    work(*native_);
    const Mark mark{.queue = this, .count = ++submitted_};
    if (mark.count % kOperationsPerPoll == 0) catch_up(std::move(lock));
    return mark;
  }

  /// Makes later operations wait, on the device, for a mark of another queue.
  Mark submit_wait(const void* audience, Mark other);

  /// A mark behind everything in the queue, including what the program put there itself.
  Mark fence();

  /// Holds on to `resource` until the first `count` operations have finished.
  void keep(std::uint64_t count, std::shared_ptr<const void> resource);

  /// A buffer that the operations of this queue may share, since they run one at a time.
  std::shared_ptr<const Buffer> shared_buffer(const std::function<Buffer()>& allocate);

  /// Asks the device for progress. Never blocks.
  void poll();
  /// Blocks until the first `count` operations have finished.
  void synchronize(std::uint64_t count);
  /// Blocks until all that is in the queue has finished, and what it kept has been given back.
  void drain();

  /// Those that have not been seen to finish.
  [[nodiscard]] std::vector<Site> regions_in_flight() {
    return flight_log_.after(finished_count());
  }

  void protect(std::uint64_t count);
  [[nodiscard]] Mark tail();

  [[nodiscard]] std::uint64_t finished_count() const {
    return finished_.load(std::memory_order_acquire);
  }

  [[nodiscard]] backend::Queue& native() const { return *native_; }

 private:
  static constexpr std::uint64_t kOperationsPerPoll = 128;

  struct Recorded {
    std::uint64_t count = 0;
    std::shared_ptr<const EventPool::Lease> event;
  };
  struct Kept {
    std::uint64_t count;
    std::shared_ptr<const void> resource;
  };
  using Lock = std::unique_lock<std::mutex>;

  // These need the lock; those that take it over release it before resources are destroyed.
  void prepare_for(const void* audience);
  void record_tail();
  std::uint64_t query();
  void catch_up(Lock lock);
  void retire(std::uint64_t count, Lock lock);

  /// The first event at or after `count`; without an event if that place has been reached.
  Recorded event_covering(std::uint64_t count);

  const std::unique_ptr<backend::Queue> native_;
  EventPool& events_;
  // Stored under mutex_, with release; an acquire load then sees what the operations wrote.
  std::atomic<std::uint64_t> finished_{0};
  // Threads that are giving resources back. It rises before finished_ does, and falls with release.
  std::atomic<unsigned> retiring_{0};
  FlightLog flight_log_;

  std::mutex mutex_;  // Guards all that follows.
  std::uint64_t submitted_ = 0;
  const void* last_audience_ = nullptr;
  bool tail_protected_ = false;
  std::deque<Recorded> recorded_;  // In order of count, as is kept_.
  std::deque<Kept> kept_;
  std::weak_ptr<const Buffer> shared_buffer_;
};

}  // namespace sluice
