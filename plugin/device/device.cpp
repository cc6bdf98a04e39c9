#include "device/device.h"

#include "support/options.h"

namespace sluice {
namespace {

using backend::Library;
using backend::MemoryKind;

MemoryPool memory_pool(backend::Backend& backend, MemoryKind kind) {
  return {backend, kind, options().memory_cache_mib << 20U};
}

HandlePool handle_pool(backend::Backend& backend, Library library) {
  return HandlePool([&backend, library] {
    auto handle = backend.create_handle(library);
    stats::add(stats::Counter::library_handles_made);
    return handle;
  });
}

}  // namespace

Device::Device(std::unique_ptr<backend::Backend> backend, int number)
    : backend_(std::move(backend)),
      number_(number),
      memory_{memory_pool(*backend_, MemoryKind::device),
              memory_pool(*backend_, MemoryKind::pinned),
              memory_pool(*backend_, MemoryKind::shared)},
      handles_{handle_pool(*backend_, Library::cublas), handle_pool(*backend_, Library::cusolver)},
      queues_(*backend_, options().max_queues.value_or(backend_->description().max_queues)),
      streams_(queues_) {}

// Work in flight holds streams, which have to go back before their pool does.
Device::~Device() {
  or_fatal([this] { drain(); });
}

bool Device::refuses_host_memory() const {
  return !backend_->description().reaches_host_memory &&
         options().unified_memory == UnifiedMemory::check;
}

Buffer Device::allocate(std::size_t bytes, MemoryKind kind) {
  MemoryPool& pool = memory_[static_cast<std::size_t>(kind)];
  for (bool reclaimed = false;; reclaimed = true) {
    try {
      return pool.allocate(bytes);
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::out_of_memory) throw;
    }
    if (reclaimed) break;
    drain();
    pool.trim();
  }
  throw Error(Error::Cause::out_of_memory, "device ", number_, " is out of ",
              kind == MemoryKind::pinned ? "pinned " : "", "memory: ", bytes,
              " more bytes are needed");
}

void Device::reserve_streams(std::size_t count) {
  std::vector<std::shared_ptr<Stream>> streams(count);
  for (auto& stream : streams) stream = streams_.acquire(QueueManager::Search::quick);
}

void Device::release_idle_resources() {
  drain();
  for (MemoryPool& pool : memory_) pool.trim();
  backend_->unless_gated([this] {
    for (HandlePool& pool : handles_) pool.trim();
  });
}

}  // namespace sluice
