#include "device/library_stream.h"

namespace sluice {

LibraryStream::~LibraryStream() {
  if (is_abandoned_) device_.abandoned_streams().fetch_sub(1, std::memory_order_relaxed);
  for (const HandlePool::Lease& handle : handles_) {
    if (handle) handle->reset();
  }
}

void LibraryStream::record(const TimedEvent& timed_event) const {
  stream_->record(**timed_event);
  stream_->keep(timed_event);
}

bool LibraryStream::abandon() {
  // With a few live objects, this stays within the queues that a back end reserves for interop.
  constexpr std::size_t kMostAbandoned = 48;
  is_abandoned_ = true;
  std::atomic<std::size_t>& count = device_.abandoned_streams();
  if (count.fetch_add(1, std::memory_order_relaxed) < kMostAbandoned) return false;
  device_.queues().poll_exclusive();
  return count.load(std::memory_order_relaxed) > kMostAbandoned;
}

void* LibraryStream::handle(backend::Library library) {
  std::unique_lock lock(mutex_);
  HandlePool::Lease& handle = handles_[static_cast<std::size_t>(library)];
  if (handle) return handle->native_handle();
  lock.unlock();  // Making one may call the loader, whose lock another caller may hold.
  HandlePool::Lease fresh;
  device_.memory().making_room([&] { fresh = device_.handles(library).acquire(); });
  lock.lock();
  if (!handle) {
    fresh->bind(native());
    handle = std::move(fresh);
  }
  return handle->native_handle();
}

void LibraryStream::restore_handles() {
  const std::lock_guard lock(mutex_);
  for (const HandlePool::Lease& handle : handles_) {
    if (!handle) continue;
    handle->reset();
    handle->bind(native());
  }
}

}  // namespace sluice
