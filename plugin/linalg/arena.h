#pragma once

#include <memory>
#include <vector>

#include "device/library_stream.h"

namespace sluice::linalg {

/// Memory for the calls of one stream, cut from blocks of the device's pool. A block goes back
/// there once the stream has finished with it. Not thread safe.
class Arena {
 public:
  Arena(LibraryStream& stream, backend::MemoryKind kind)
      : memory_(stream.device().memory()), stream_(*stream.stream()), kind_(kind) {}

  /// Device memory is used over again by each call, since the calls run one after the other.
  void begin_call();
  /// If memory is short, waits for what earlier calls and other queues have taken. Then throws like
  /// MemoryManager::take.
  std::byte* take(std::size_t bytes);
  /// The block that contains what was taken last.
  [[nodiscard]] std::shared_ptr<const Buffer> block() const { return in_use_.back(); }

  /// Says that the stream's tail covers all uses so far. Other queues may be waiting for this.
  void leave_to_stream();

 private:
  void add_block(std::size_t bytes);
  /// Gives back the blocks of the earlier calls.
  void leave_earlier_blocks();

  MemoryManager& memory_;
  Stream& stream_;
  const backend::MemoryKind kind_;
  std::vector<std::shared_ptr<const Buffer>> in_use_;
  std::weak_ptr<const Buffer> current_;  // Pinned memory goes on in it while the stream has it.
  std::size_t capacity_ = 0;             // capacity_ and used_ are those of the current block.
  std::size_t used_ = 0;
  std::size_t taken_by_call_ = 0;
  std::size_t first_block_of_call_ = 0;  // An index into in_use_, once the call has taken any.
  MemoryArbiter::Pass pass_;             // Set while the arena has device memory.
};

}  // namespace sluice::linalg
