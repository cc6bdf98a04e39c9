#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "check/past.h"
#include "check/snapshot.h"
#include "device/device.h"
#include "support/address.h"

namespace sluice::check {

/// Two accesses can meet only in the same space. Mapped data is known by its device's number and
/// its host address, so that it is the same data however often it is mapped.
using Space = int;
inline constexpr Space kHost = -1;
inline constexpr Space kAllocated = -2;  // Device memory that has no host address.

/// Memory that kernels use: a mapping, an allocation or a region's own scratch memory.
struct Block {
  enum class Kind { mapping, variable, allocation, scratch };

  Kind kind;
  Device* device;
  Address memory;
  std::size_t bytes;
  Space space;
  Address begin;                         // In its space.
  const char* variable = "";             // It lasts.
  std::weak_ptr<const void> owner = {};  // It can keep the memory after the program has let it go.

  // Relaxed: the program orders these with the constructs that they matter to.
  std::atomic<bool> is_exposed{kind == Kind::allocation};  // The program has its address.
  std::atomic<bool> is_removed{false};

  // Only the thread with the turn uses these three.
  mutable Snapshot latest = {};
  Tick filled_by = 0;
  Past unmapped_after = {};  // What came before the data constructs that lowered its count.

  /// Whether code that does not take the turn may be changing it: a library's, MPI's or the host's.
  [[nodiscard]] bool may_be_disturbed() const;
  // These need the turn.
  [[nodiscard]] Snapshot snapshot() const { return snapshot_beside(latest); }
  [[nodiscard]] Snapshot snapshot_beside(const Snapshot& earlier) const {
    return latest = Snapshot::of(where(), earlier);
  }
  void restore(const Snapshot& contents) const {
    contents.restore(where(), snapshot_beside(contents));
    latest = contents;
  }
  [[nodiscard]] Memory where() const { return {space == kHost ? nullptr : device, memory, bytes}; }
};

/// The blocks that the program has now. Thread safe.
namespace blocks {

void add(std::shared_ptr<Block> block);
/// Returns the block that began there, or null.
std::shared_ptr<Block> remove(Address memory);
/// The block that the address points into, or null.
[[nodiscard]] std::shared_ptr<Block> find(Address memory);
/// Says that the program has code that may use a device's memory by itself.
void note_foreign_code();
[[nodiscard]] bool has_foreign_code();
/// In order of address.
[[nodiscard]] std::vector<std::shared_ptr<Block>> all();

}  // namespace blocks

}  // namespace sluice::check
