#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "backend/backend.h"
#include "device/memory_manager.h"
#include "replay/replay.h"
#include "resources/queue_manager.h"
#include "resources/stream_manager.h"
#include "trace/activity.h"

namespace sluice {

using HandlePool = ResourcePool<backend::LibraryHandle>;

/// A back end with its pools. Constructing one does not yet touch the hardware.
class Device : Immovable {
 public:
  /// `wait_for_held_tasks` brings on the work that is not yet enqueued, as far as the caller can.
  Device(
      std::unique_ptr<backend::Backend> backend, int number, void (*wait_for_held_tasks)() = [] {});
  ~Device();

  /// The OpenMP device number.
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] backend::Backend& backend() const { return *backend_; }
  /// Whether kernels cannot reach ordinary host memory, and the user has not said to try anyway.
  [[nodiscard]] bool refuses_host_memory() const;
  Activity& activity() { return activity_; }

  /// By number. Before any of them is used.
  void set_all_devices(const std::vector<Device*>& all);
  /// The device that this device memory belongs to.
  [[nodiscard]] Device& owner_of(const backend::KnownMemory& memory);
  /// Whether a copy from there needs no help from the host. The first question may take long.
  [[nodiscard]] bool can_copy_from(Device& other);
  /// Lets kernels use the memory if it is another device's. If they cannot, returns whose it is.
  [[nodiscard]] Device* unreachable_owner(const backend::KnownMemory& memory);
  /// For a pointer that a kernel gets, but need not use. It warns once for each other device.
  void warn_if_unreachable(const backend::KnownMemory& memory, const Site& region);

  MemoryManager& memory() { return memory_; }
  QueueManager& queues() { return queues_; }
  StreamManager& streams() { return streams_; }
  ReplayResources& replays() { return replays_; }
  HandlePool& handles(backend::Library library) {
    return handles_[static_cast<std::size_t>(library)];
  }

  /// Fills the pools so that this many streams can be in use without anything being created.
  void reserve_streams(std::size_t count);

  /// See LibraryStream::abandon.
  std::atomic<std::size_t>& abandoned_streams() { return abandoned_streams_; }

 private:
  struct Peer {
    Device* device = nullptr;
    // Release and acquire publish the driver's set-up.
    std::atomic<bool> is_known{false};
    std::atomic<backend::PeerAccess> access{backend::PeerAccess::nothing};
    std::atomic_flag has_warned;  // Relaxed: it only elects the thread that does.
  };

  Peer& peer(const Device& other) { return peers_.at(static_cast<std::size_t>(other.number_)); }
  backend::PeerAccess peer_access(Device& other);
  void empty_caches();

  const std::unique_ptr<backend::Backend> backend_;
  const int number_;
  std::vector<Peer> peers_;  // By number, this one included.
  Activity activity_;
  std::atomic<std::size_t> abandoned_streams_{0};  // Relaxed: it only paces the program.
  std::array<HandlePool, 2> handles_;              // By Library.
  MemoryManager memory_;  // It outlives the queues, which may keep its buffers.
  QueueManager queues_;
  StreamManager streams_;
  ReplayResources replays_{queues_, streams_, GraphCache(*backend_),
                           ActiveLoops(backend_->description().channels)};
};

}  // namespace sluice
