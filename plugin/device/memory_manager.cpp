#include "device/memory_manager.h"

#include <algorithm>

#include "support/backoff.h"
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
    TrackedQueue* const queue = stream != nullptr ? &stream->queue() : nullptr;
    if (std::optional<Buffer> buffer = pool(kind).try_allocate(bytes, queue, alignment)) {
      if (queue != nullptr) stream->wait_for(buffer->earlier_use());
      return std::move(*buffer);
    }
  }
  throw Error(Error::Cause::out_of_memory, "device ", device_, " is out of ",
              kind == MemoryKind::pinned ? "pinned " : "", "memory: Sluice holds ",
              pool(kind).total_bytes(), " bytes, ", pool(kind).free_bytes(), " are free, and ",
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
  if (!wants_trim()) return;
  const auto trim = [this] {
    for (MemoryPool& each : pools_) {
      if (each.wants_trim()) each.trim();
    }
  };
  if (!backend_.description().free_waits) return trim();
  if (queues_.while_idle(trim, wait_if_worth_it())) return;
  for (MemoryPool& each : pools_) {
    if (each.wants_trim()) each.skip_trim();
  }
}

// The program may need a large block for an allocation of its own next, so that is worth waiting
// for the work in flight. The wait has an end, since a region may be waiting for this very thread.
// Other threads can still enqueue meanwhile.
Standstill::Clock::time_point MemoryManager::wait_if_worth_it() {
  if (std::ranges::count_if(pools_, &MemoryPool::has_new_excess) == 0) return {};
  const auto end = Standstill::Clock::now() + std::chrono::seconds(2);
  const MarkSet tails = queues_.tails();
  const Backoff backoff;
  while (!std::ranges::all_of(tails, &Mark::reached) && Standstill::Clock::now() < end)
    backoff.pause();
  return end;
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
  if (has_memory_for(work)) return;  // It may have failed only because another thread was here.
  retrying_thread_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  const ScopeExit end_retry([this] { retrying_thread_.store({}, std::memory_order_relaxed); });

  queues_.drain();
  for (MemoryPool& each : pools_) each.wait_for_all();
  if (has_memory_for(work)) return;
  release_idle();
  if (!backend_.unless_gated([] {})) reuse_exposed_behind_gate();
  work();
}

// The wait for the whole device would not end, and the only other way is to fail.
void MemoryManager::reuse_exposed_behind_gate() {
  if (std::ranges::count_if(pools_, &MemoryPool::reuse_exposed_at_risk) == 0) return;
  if (std::exchange(has_warned_, true)) return;
  warn(concat("device ", device_,
              " is short of memory while a gate is closed, so freed memory is reused without "
              "waiting for the program's own work on the device"));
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
