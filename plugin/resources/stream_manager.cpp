#include "resources/stream_manager.h"

namespace sluice {

bool Stream::try_close_gate(backend::GateNeed need) {
  const std::optional<Mark> mark = queue().try_close_gate(waiter_group_, need);
  if (mark) tail_ = *mark;
  return mark.has_value();
}

bool Stream::try_buffer(const std::shared_ptr<Stream>& stream, const OperationGroup& launch) {
  const std::optional<Mark> mark = stream->queue().try_buffer(stream, launch);
  if (mark) stream->tail_ = *mark;
  return mark.has_value();
}

void Stream::wait_for(Mark mark) {
  if (mark.known_reached()) return;
  if (mark.queue == &queue()) {
    if (mark.count > tail_.count) tail_ = mark;
  } else if (!awaited_.covers(mark)) {
    // A wait would end the buffering, and for a mark that nobody asks about, again and again.
    if (is_buffering() && mark.reached()) return;
    tail_ = queue().submit_wait(waiter_group_, mark);
    awaited_.add(mark);
  }
}

void Stream::keep(std::shared_ptr<const void> resource) const {
  queue().keep(tail_.count, std::move(resource));
}

StreamManager::StreamManager(QueueManager& queues)
    : queues_(queues), pool_([] {
        stats::add(stats::Counter::streams_made);
        return std::make_unique<Stream>();
      }) {}

std::shared_ptr<Stream> StreamManager::lease_on(QueueManager::Use use) {
  struct Leased : Immovable {
    explicit Leased(ResourcePool<Stream>& pool) : stream(pool.acquire()) {}
    ~Leased() {
      stream->use_ = {};
      stream->waiter_group_ = &*stream;
      stream->tail_ = {};
      stream->awaited_.clear();
    }
    const ResourcePool<Stream>::Lease stream;
  };
  auto leased = std::make_shared<Leased>(pool_);
  Stream* const stream = &*leased->stream;
  stream->use_ = std::move(use);
  return {std::move(leased), stream};
}

}  // namespace sluice
