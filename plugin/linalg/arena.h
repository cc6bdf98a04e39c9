#pragma once

#include <memory>
#include <vector>

#include "device/device.h"

namespace sluice::linalg {

/// Memory for the calls of one stream, cut from blocks of the device's pool. A block goes back
/// there once the stream has finished with it. Not thread safe.
class Arena {
 public:
  Arena(Device& device, backend::MemoryKind kind) : device_(device), kind_(kind) {}

  /// Device memory is used over again by each call, since the calls run one after the other.
  void begin_call();
  /// May block, and throws like Device::allocate.
  std::byte* take(std::size_t bytes);
  /// Holds what was taken last.
  [[nodiscard]] std::shared_ptr<const Buffer> block() const { return in_use_.back(); }

  /// Says that the stream's tail covers all uses so far.
  void leave_to(const Stream& stream);

 private:
  Device& device_;
  const backend::MemoryKind kind_;
  std::vector<std::shared_ptr<const Buffer>> in_use_;
  std::weak_ptr<const Buffer> current_;
  std::size_t capacity_ = 0;  // Of the current block, like the next.
  std::size_t used_ = 0;
  std::size_t taken_by_call_ = 0;
};

}  // namespace sluice::linalg
