#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "backend/backend.h"
#include "resources/blocks_in_flight.h"
#include "resources/segments.h"
#include "support/lookup_cache.h"

namespace sluice {

class MemoryPool;

/// A block of a pool's memory, which goes back there when this is destroyed. Thread safe.
class Buffer {
 public:
  Buffer(Buffer&& other) noexcept
      : pool_(std::exchange(other.pool_, nullptr)),
        used_(std::move(other.used_)),
        earlier_use_(other.earlier_use_) {}
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer();

  [[nodiscard]] std::byte* data() const { return used_.block.data(); }
  /// The size of the block, padding included.
  [[nodiscard]] std::size_t bytes() const { return used_.block.bytes(); }
  /// Whether one copy may span both.
  [[nodiscard]] bool shares_segment_with(const Buffer& other) const {
    return used_.block.shares_segment_with(other.used_.block);
  }
  /// The end of its previous owner's work, if it was taken in stream order.
  [[nodiscard]] Mark earlier_use() const { return earlier_use_; }

  /// Says that enqueued work uses it up to that mark. Its next owner follows that.
  void keep_until(Mark use) const;
  /// Says that the program has its address. The program's own work on the device may then outlast
  /// this, and its next owner follows all of that.
  void expose() const;

 private:
  friend MemoryPool;
  Buffer(MemoryPool& pool, UsedBlock used)
      : pool_(&pool),
        used_(std::move(used)),
        earlier_use_(used_.uses.empty() ? Mark{} : *used_.uses.begin()) {}

  MemoryPool* pool_;
  mutable UsedBlock used_;  // All but its block is guarded by the pool's lock.
  Mark earlier_use_;
};

/// A device's memory of one kind. Freeing memory can wait for the whole device, so only `trim`
/// does; whatever is not lent or in flight stays idle until then. Thread safe.
class MemoryPool : Immovable {
 public:
  struct Limits {
    std::size_t cache_bytes = 0;  // Of idle memory.
    std::size_t most_bytes = SIZE_MAX;
    /// A program may count on the release of a larger block to wait for its own work. With zero,
    /// every block is a segment of its exact size, and none is reused.
    std::size_t threshold = SIZE_MAX;
  };

  MemoryPool(backend::Backend& backend, backend::MemoryKind kind, Limits limits);
  ~MemoryPool();

  /// Never waits. Empty if there is no memory. With a `queue`, the block may be one that the work
  /// already in that queue still uses. `alignment` can only lower the usual one.
  [[nodiscard]] std::optional<Buffer> try_allocate(std::size_t bytes, TrackedQueue* queue = nullptr,
                                                   std::size_t alignment = backend::kAlignment);

  /// Whether memory was taken while too much was in flight.
  [[nodiscard]] bool is_crowded() const { return is_crowded_.load(std::memory_order_relaxed); }
  /// Blocks until no more than half of that bound is.
  void wait_for_room();
  /// Blocks until all that is in flight now has come back.
  void wait_for_all();

  /// Whether `trim` has anything to do.
  [[nodiscard]] bool wants_trim() const { return wants_trim_.load(std::memory_order_relaxed); }
  /// For a trim that is put off: the wait that exposed blocks are owed is no later caller's affair.
  void skip_trim();
  /// Whether a large block that exceeds the cache has become idle since the last call.
  [[nodiscard]] bool has_new_excess() {
    return has_new_excess_.exchange(false, std::memory_order_relaxed);
  }
  /// Whether the pool has kept growing although more than the limit was idle.
  [[nodiscard]] bool needs_trim() const { return needs_trim_.load(std::memory_order_relaxed); }
  /// Makes exposed blocks reusable, and frees idle memory down to the limit, or to `cache_bytes`.
  /// May wait for the whole device, and does nothing while a gate is closed.
  void trim(std::optional<std::size_t> cache_bytes = std::nullopt);

  /// Makes exposed blocks reusable without any wait. False if there are none.
  bool reuse_exposed_at_risk();

  /// Lent, in flight and idle together.
  [[nodiscard]] std::size_t total_bytes();
  /// How much more it could get.
  [[nodiscard]] std::size_t free_bytes();
  /// From that address to the end of its block. Empty unless it is this pool's.
  [[nodiscard]] std::optional<std::size_t> bytes_left_in_block(const void* address);
  /// Whether the address is this pool's. It takes no lock if this thread has asked lately.
  [[nodiscard]] bool contains(const void* address);

 private:
  friend Buffer;
  using Lock = std::unique_lock<std::mutex>;

  [[nodiscard]] bool is_pooled() const { return limits_.threshold > 0; }
  void take_back(UsedBlock used);
  void wait_for_program();

  // These need the lock. `grow` releases it for a while.
  std::optional<Segments::Block> reuse(Segments::Size size);
  std::optional<Segments::Block> grow(Segments::Size size, Lock& lock);
  Buffer lend(UsedBlock used);
  void collect();
  void make_idle(const UsedBlock& used);
  void update_wants_trim();
  [[nodiscard]] std::size_t idle_bytes() const { return total_ - lent_ - in_flight_.bytes(); }
  [[nodiscard]] std::size_t most_in_flight() const;

  backend::Backend& backend_;
  const backend::MemoryKind kind_;
  const Limits limits_;

  // Set under mutex_. Relaxed: they only say that it is worth taking.
  std::atomic<bool> is_crowded_{false};
  std::atomic<bool> wants_trim_{false};
  std::atomic<bool> needs_trim_{false};
  std::atomic<bool> has_new_excess_{false};

  LookupCache<bool> contained_;  // Invalidated under mutex_ when a segment is added or removed.

  // Held throughout a trim, so that a second does not miss what the first is about to give back.
  std::mutex trim_mutex_;

  std::mutex mutex_;  // Guards all that follows. No other lock is taken under it.
  Segments segments_;
  BlocksInFlight in_flight_;
  std::vector<Segments::Block> exposed_;  // Idle, but the program's own work may still use them.
  bool owes_wait_ = false;                // For the program's work, on account of those.
  std::size_t total_ = 0;
  std::size_t lent_ = 0;  // Includes what is being allocated or freed.
  std::size_t needless_growth_ = 0;
};

}  // namespace sluice
