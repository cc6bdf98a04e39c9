#include "device/library_stream.h"

namespace sluice {

LibraryStream::~LibraryStream() {
  for (const HandlePool::Lease& handle : handles_) {
    if (handle) handle->reset();
  }
}

void LibraryStream::record(const Stamp& stamp) const {
  stream_->submit([&](backend::Queue& queue) { queue.record(**stamp); });
  stream_->keep(stamp);
}

void* LibraryStream::handle(backend::Library library) {
  const std::lock_guard lock(mutex_);
  HandlePool::Lease& handle = handles_[static_cast<std::size_t>(library)];
  if (!handle) {
    HandlePool::Lease fresh;
    device_.making_room([&] { fresh = device_.handles(library).acquire(); });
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
