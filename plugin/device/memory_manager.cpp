#include "device/memory_manager.h"

#include <algorithm>

#include "support/options.h"
#include "support/stats.h"

namespace sluice {
namespace {

using backend::MemoryKind;

MemoryPool memory_pool(backend::Backend& backend, MemoryKind kind) {
  const std::optional<std::size_t> limit = options().memory_limit_mib;
  return {backend,
          kind,
          {.cache_bytes = options().memory_cache_mib << 20U,
           .most_bytes = limit && kind == MemoryKind::device ? *limit << 20U : SIZE_MAX,
           .threshold = options().memory_threshold}};
}

}  // namespace

MemoryManager::MemoryManager(backend::Backend& backend, int device, QueueManager& queues,
                             Remedies remedies)
    : backend_(backend),
      device_(device),
      queues_(queues),
      remedies_(std::move(remedies)),
      pools_{memory_pool(backend, MemoryKind::device), memory_pool(backend, MemoryKind::pinned),
             memory_pool(backend, MemoryKind::shared)} {}

Buffer MemoryManager::take(std::size_t bytes, MemoryKind kind, Stream* stream,
                           std::size_t alignment) {
  const std::thread::id retrying = retrying_thread_.load(std::memory_order_relaxed);
  if (retrying == std::thread::id() || retrying == std::this_thread::get_id()) {
    Queue* const queue = stream != nullptr && stream->keeps_order() ? &stream->queue() : nullptr;
    if (std::optional<Buffer> buffer = pool(kind).try_allocate(bytes, queue, alignment)) {
      if (queue != nullptr) stream->wait_for(buffer->earlier_use());
      return std::move(*buffer);
    }
  }
  throw Error(Error::Cause::out_of_memory, "device ", device_, " is out of ",
              kind == MemoryKind::pinned ? "pinned " : "", "memory: Sluice holds ",
              pool(kind).held_bytes(), " bytes, ", pool(kind).free_bytes(), " are free, and ",
              bytes, " more are needed");
}

Buffer MemoryManager::allocate(std::size_t bytes, MemoryKind kind) {
  std::optional<Buffer> buffer;
  making_room([&] { buffer.emplace(take(bytes, kind)); });
  keep_bounds();
  return std::move(*buffer);  // NOLINT(bugprone-unchecked-optional-access): or it has thrown.
}

bool MemoryManager::wants_trim() const {
  return std::ranges::any_of(pools_, &MemoryPool::wants_trim);
}

void MemoryManager::trim_if_idle() {
  if (!wants_trim() || (backend_.description().free_waits && !queues_.is_idle())) return;
  for (MemoryPool& each : pools_) {
    if (each.wants_trim()) each.trim();
  }
}

void MemoryManager::release_idle() {
  queues_.drain();
  for (MemoryPool& each : pools_) each.trim(0);
  remedies_.empty_caches();
}

std::optional<backend::KnownMemory> MemoryManager::classify(const void* pointer) {
  std::optional<backend::KnownMemory> known = backend_.classify(pointer);
  if (known)
    known->bytes_left = pool(known->kind).bytes_left_in_block(pointer).value_or(known->bytes_left);
  return known;
}

void MemoryManager::retry(const std::function<void()>& work) {
  stats::add(stats::Counter::waits_for_memory);
  const std::lock_guard lock(retry_mutex_);
  retrying_thread_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  const auto end_retry = [](auto* id) { id->store({}, std::memory_order_relaxed); };
  const std::unique_ptr<std::atomic<std::thread::id>, decltype(end_retry)> ending(
      &retrying_thread_);

  queues_.drain();
  for (MemoryPool& each : pools_) each.wait_for_all();
  if (has_memory_for(work)) return;
  release_idle();
  work();
}

void MemoryManager::keep_bounds() {
  for (MemoryPool& each : pools_) {
    if (each.is_crowded()) {
      stats::add(stats::Counter::waits_for_memory);
      each.wait_for_room();
    }
    // A device that is never idle has to be waited for at some point.
    if (each.needs_trim()) {
      if (backend_.description().free_waits) queues_.drain();
      each.trim();
    }
  }
}

}  // namespace sluice
