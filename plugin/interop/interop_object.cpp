#include "interop/interop_object.h"

#include <unordered_map>

#include "support/address.h"

namespace sluice {
namespace {

// Handles are serial numbers, not addresses, so that a stale one never names a newer object.
struct LiveObjects {
  std::mutex mutex;  // Guards both fields.
  std::unordered_map<const void*, std::shared_ptr<InteropObject>> by_handle;
  Address last_handle = 0x51c0'0000'0000;
};

}  // namespace

InteropObject::~InteropObject() {
  for (const HandlePool::Lease& handle : handles_) {
    if (handle) handle->reset();
  }
}

void* InteropObject::create(Device& device) {
  auto object = std::make_shared<InteropObject>(device);
  auto& live = immortal<LiveObjects>();
  const std::lock_guard lock(live.mutex);
  void* const handle = pointer_to(++live.last_handle);
  live.by_handle.emplace(handle, std::move(object));
  return handle;
}

std::shared_ptr<InteropObject> InteropObject::find(const void* handle) {
  auto& live = immortal<LiveObjects>();
  const std::lock_guard lock(live.mutex);
  const auto found = live.by_handle.find(handle);
  return found == live.by_handle.end() ? nullptr : found->second;
}

void InteropObject::forget(const void* handle) {
  auto& live = immortal<LiveObjects>();
  std::unique_lock lock(live.mutex);
  const auto forgotten = live.by_handle.extract(handle);
  lock.unlock();
}

void* InteropObject::library_handle(backend::Library library) {
  const std::lock_guard lock(mutex_);
  HandlePool::Lease& handle = handles_[static_cast<std::size_t>(library)];
  if (!handle) {
    HandlePool::Lease fresh;
    device_.making_room([&] { fresh = device_.handles(library).acquire(); });
    fresh->bind(stream_->queue().native());
    handle = std::move(fresh);
  }
  return handle->native_handle();
}

void InteropObject::call(std::function<void()> function) {
  const std::lock_guard lock(mutex_);
  stream_->submit([&](backend::Queue& queue) { queue.call(std::move(function)); });
}

void InteropObject::add_completion_callback(std::function<void()> callback) {
  const std::lock_guard lock(mutex_);
  completion_callbacks_.push_back(std::move(callback));
}

InteropObject::Callbacks InteropObject::take_completion_callbacks() {
  const std::lock_guard lock(mutex_);
  return std::exchange(completion_callbacks_, {});
}

Mark InteropObject::order_after(const MarkSet& predecessors) {
  const std::lock_guard lock(mutex_);
  for (const Mark mark : predecessors) stream_->wait_for(mark);
  stream_->fence();
  return stream_->tail();
}

std::optional<Mark> InteropObject::try_close_gate(const std::shared_ptr<Task>& opener) {
  const std::lock_guard lock(mutex_);
  bool closed = false;
  stream_->submit([&](backend::Queue& queue) { closed = queue.try_close_gate(); });
  if (!closed) return std::nullopt;
  gate_opener_ = opener;
  stream_->fence();
  return stream_->tail();
}

std::shared_ptr<Task> InteropObject::gate_opener() {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Task> opener = gate_opener_.lock();
  return opener && opener->stage() != Task::Stage::enqueued ? opener : nullptr;
}

}  // namespace sluice
