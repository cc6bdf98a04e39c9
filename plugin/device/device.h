#pragma once

#include <array>
#include <memory>

#include "backend/backend.h"
#include "resources/memory_pool.h"
#include "resources/queue_manager.h"
#include "resources/stream_manager.h"

namespace sluice {

using HandlePool = ResourcePool<backend::LibraryHandle>;

/// A back end with its pools. Constructing one does not yet touch the hardware.
class Device : Immovable {
 public:
  Device(std::unique_ptr<backend::Backend> backend, int number);
  ~Device();

  /// The OpenMP device number.
  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] backend::Backend& backend() const { return *backend_; }
  /// Whether kernels cannot reach ordinary host memory, and the user has not said to try anyway.
  [[nodiscard]] bool refuses_host_memory() const;
  StreamManager& streams() { return streams_; }
  HandlePool& handles(backend::Library library) {
    return handles_[static_cast<std::size_t>(library)];
  }

  /// When memory is short, blocks until work in flight has given its memory back, and tries again.
  /// Then throws an Error whose cause is out_of_memory.
  [[nodiscard]] Buffer allocate(std::size_t bytes, backend::MemoryKind kind);

  /// Fills the pools so that this many streams can be in use without anything being created.
  void reserve_streams(std::size_t count);

  /// Blocks like `drain`, and then gives back the memory and library handles that are idle.
  void release_idle_resources();

  /// Blocks until the regions and copies enqueued so far have finished.
  void drain() { queues_.drain(); }
  /// Ends the threads of the idle queues.
  void rest() { queues_.rest(); }

 private:
  const std::unique_ptr<backend::Backend> backend_;
  const int number_;
  std::array<MemoryPool, 3> memory_;   // By MemoryKind.
  std::array<HandlePool, 2> handles_;  // By Library.
  QueueManager queues_;
  StreamManager streams_;
};

}  // namespace sluice
