#pragma once

#include <cassert>
#include <memory>

#include "resources/mark.h"
#include "resources/queue_manager.h"
#include "resources/resource_pool.h"

namespace sluice {

/// One ordered sequence of work: a region, a chain of regions or an interop object.
/// One thread at a time uses it.
class Stream : Immovable {
 public:
  void submit(const OperationGroup& group) {
    // All that the stream has to follow in its queue lies before its tail.
    if (backend::Launch* const launch = group.launch())
      launch->may_overtake = tail_.known_reached() && group.timer == nullptr;
    tail_ = queue().submit(waiter_group_, group);
  }
  void submit(backend::Operation operation) { submit(OperationGroup{{&operation, 1}}); }
  void record(backend::Event& event) { tail_ = queue().submit_record(waiter_group_, event); }
  [[nodiscard]] bool try_close_gate(backend::GateNeed need);

  // The stream owns its queue's buffer, so it has to be its own waiter group.
  void start_buffering(std::shared_ptr<LaunchBuffer> buffer) {
    assert(waiter_group_ == this);
    queue().start_buffering(this, std::move(buffer));
  }
  [[nodiscard]] bool is_buffering() const { return queue().buffer_owner() == this; }
  /// If it succeeds, the queue keeps the stream until the launch has finished.
  [[nodiscard]] static bool try_buffer(const std::shared_ptr<Stream>& stream,
                                       const OperationGroup& launch);
  void stop_buffering() { queue().stop_buffering(this); }

  /// Streams of one waiter group are only ever waited for together. When they share a queue, no
  /// event is needed between them. By default a stream is a group by itself.
  void set_waiter_group(const void* waiter_group) { waiter_group_ = waiter_group; }

  /// Makes later work follow `mark`, with a device-side wait unless the order is implied.
  void wait_for(Mark mark);

  /// Makes the tail cover whatever the program has put on the queue itself.
  void fence() { tail_ = queue().fence(); }

  /// Keeps `resource` alive until the work submitted so far has finished.
  void keep(std::shared_ptr<const void> resource) const;

  /// Reached when all that this stream has submitted, or waited for, has finished.
  [[nodiscard]] Mark tail() const { return tail_; }
  [[nodiscard]] TrackedQueue& queue() const { return use_.queue(); }
  [[nodiscard]] bool shares_queue() const { return use_.is_shared(); }

 private:
  friend class StreamManager;

  QueueManager::Use use_;
  const void* waiter_group_ = this;
  Mark tail_;
  MarkSet awaited_;
};

/// Lends out a device's streams. A stream is a busy user of its queue until the last pointer to it
/// is gone, so work that is in flight should `keep` its stream.
class StreamManager : Immovable {
 public:
  explicit StreamManager(QueueManager& queues);

  [[nodiscard]] std::shared_ptr<Stream> acquire(
      QueueManager::Search search = QueueManager::Search::thorough) {
    return lease_on(queues_.acquire(search));
  }
  /// A stream on a queue of its own, which may be given to the program.
  [[nodiscard]] std::shared_ptr<Stream> acquire_exclusive() {
    return lease_on(queues_.acquire_exclusive());
  }

 private:
  std::shared_ptr<Stream> lease_on(QueueManager::Use use);

  QueueManager& queues_;
  ResourcePool<Stream> pool_;
};

}  // namespace sluice
