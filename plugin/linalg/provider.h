#pragma once

#include <memory>

#include "device/library_stream.h"
#include "linalg/arena.h"
#include "linalg/call.h"

namespace sluice::linalg {

/// A batch to be put on a stream, and the means to do so.
struct Job {
  const Batch& batch;
  /// Pinned memory that gets each problem's result; null if nobody on the host wants them.
  std::byte* record;
  LibraryStream& stream;
  Arena& workspace;  // Device memory.
  Arena& pinned;
};

/// The libraries of one device. Thread safe.
class Provider : Immovable {
 public:
  /// Loads them at the first call, and throws if that fails.
  static const Provider& of(Device& device);

  virtual ~Provider() = default;

  /// Does what would load code, since a deferred task must not.
  virtual void prepare(LibraryStream& stream) const = 0;

  /// Whether a small call may be one of a batch.
  [[nodiscard]] virtual bool can_merge(const Call& call) const = 0;
  /// How many of these several problems `issue` can take together, if there is room.
  [[nodiscard]] virtual std::size_t most_at_once(const Batch& batch) const = 0;
  /// The workspace that so many of them need because they go together. The device is current.
  [[nodiscard]] virtual std::size_t workspace_bytes(const Job& job, std::size_t count) const = 0;
  /// Whether `issue` only makes a few launches, once it has had a batch of that form and size.
  [[nodiscard]] virtual bool returns_at_once(const Batch& batch) const = 0;

  /// Enqueues the work, unless it is empty, and then the writing of results: to the record, and to
  /// those addresses that are on the device. May block. The device is current.
  virtual void issue(const Job& job) const = 0;
};

std::unique_ptr<Provider> load_host_provider();
std::unique_ptr<Provider> load_cuda_provider(Device& device);

}  // namespace sluice::linalg
