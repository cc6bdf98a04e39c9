#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "device/device.h"
#include "support/address.h"

namespace sluice::check {

/// A stretch of the memory of a device, or of the host if `device` is null.
struct Memory {
  Device* device;
  Address begin;
  std::size_t bytes;
};

/// The contents of some memory at one time. Snapshots of the same memory share the chunks that have
/// not changed, so that a kernel which works on a small part of a large array costs little memory.
struct Snapshot {
  static constexpr std::size_t kChunkBytes = std::size_t{64} << 10;

  struct Chunk {
    std::vector<std::byte> bytes;
    /// The words in it that may be pointers to blocks. Only the thread with the turn uses these
    /// two.
    mutable std::vector<Address> pointers = {};
    mutable bool is_searched = false;
  };

  /// `earlier` is of the same memory, or empty. Blocks.
  static Snapshot of(const Memory& memory, const Snapshot& earlier);
  /// Makes the memory like this, given what it is like now. Blocks.
  void restore(const Memory& memory, const Snapshot& present) const;

  /// Only tells equal contents if one was taken with the other as `earlier`.
  bool operator==(const Snapshot&) const = default;

  std::vector<std::shared_ptr<const Chunk>> chunks;
};

}  // namespace sluice::check
