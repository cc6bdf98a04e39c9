#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "device/memory_arbiter.h"
#include "resources/memory_pool.h"
#include "resources/stream_manager.h"
#include "support/error.h"

namespace sluice {

/// All the memory of one device: its pools, what happens when they run out, and when they shrink.
/// Thread safe.
class MemoryManager : Immovable {
 public:
  /// What else can be done about a shortage.
  struct Remedies {
    /// Brings on the work that is not yet enqueued, as far as the caller can.
    std::function<void()> wait_for_held_tasks;
    /// Destroys the idle things that take memory outside the pools.
    std::function<void()> empty_caches;
  };

  MemoryManager(backend::Backend& backend, int device, QueueManager& queues, Remedies remedies);

  /// Never waits, and throws an Error whose cause is out_of_memory if there is none to be had now.
  /// With a `stream`, the block may still be in use by work that the stream follows.
  [[nodiscard]] Buffer take(std::size_t bytes, backend::MemoryKind kind, Stream* stream = nullptr,
                            std::size_t alignment = backend::kAlignment);
  /// Takes it while `making_room`, and blocks if too much is in flight.
  [[nodiscard]] Buffer allocate(std::size_t bytes, backend::MemoryKind kind);

  /// Runs `work`, which takes memory from here or from a driver, or else throws and keeps none. If
  /// memory is short, it is run again once the work in flight has given its own back, and a last
  /// time with all that is idle freed.
  template <class Work>
  void making_room(const Work& work) {
    if (!has_memory_for(work)) retry(work);
  }

  /// Like `making_room`, but it also waits for the memory of held tasks and of constructs under
  /// way, and blocks if too much is in flight. The caller must have no pass, and no lock that a
  /// construct needs.
  template <class Work>
  [[nodiscard]] MemoryArbiter::Pass claim(const Work& work) {
    MemoryArbiter::Pass pass = arbiter_.try_pass();
    if (!pass || !has_memory_for(work)) {
      pass.reset();
      remedies_.wait_for_held_tasks();
      pass = arbiter_.alone([&] { retry(work); });
    }
    keep_bounds();
    return pass;
  }
  MemoryArbiter& arbiter() { return arbiter_; }

  [[nodiscard]] bool wants_trim() const;
  /// For a thread that has waited for the device anyway. Brings the idle memory within its limit,
  /// unless that would wait for more of the runtime's work.
  void trim_if_idle();
  /// Blocks until the enqueued regions and copies have finished, and frees all that is idle.
  void release_idle();

  /// As the back end answers, but for the pools' memory only up to the end of the block.
  [[nodiscard]] std::optional<backend::KnownMemory> classify(const void* pointer);
  /// Whether it leads into the pool of device memory. That costs far less than asking the back end.
  [[nodiscard]] bool owns_device_memory(const void* pointer) {
    return pool(backend::MemoryKind::device).contains(pointer);
  }

 private:
  MemoryPool& pool(backend::MemoryKind kind) { return pools_[static_cast<std::size_t>(kind)]; }
  void retry(const std::function<void()>& work);
  void reuse_exposed_behind_gate();
  /// Returns until when a trim may wait for the queues.
  Standstill::Clock::time_point wait_if_worth_it();
  void keep_bounds();

  backend::Backend& backend_;
  const int device_;  // For messages.
  QueueManager& queues_;
  const Remedies remedies_;
  std::array<MemoryPool, 3> pools_;  // By MemoryKind.
  MemoryArbiter arbiter_;

  // Held throughout a retry, and taken inside a turn of arbiter_. No other thread gets memory
  // meanwhile. The id is stored under it. Relaxed: a thread that misses it takes only one block.
  std::mutex retry_mutex_;
  std::atomic<std::thread::id> retrying_thread_;
  bool has_warned_ = false;  // Guarded by retry_mutex_.
};

}  // namespace sluice
