#pragma once

#include <cstddef>
#include <vector>

namespace sluice {

/// Up to this size, copying on the submitting thread is quicker than handing the job over.
inline constexpr std::size_t kSmallTransferBytes = std::size_t{256} << 10;

enum class Direction { to_device, from_device };

/// Memory to copy between the host and a device.
struct Transfer {
  /// A pointer that has different values on the two sides, and so is never copied.
  struct AttachedPointer {
    std::size_t offset;
    void* device_value;
  };

  std::byte* host = nullptr;
  std::byte* device = nullptr;
  std::size_t bytes = 0;
  std::vector<AttachedPointer> attached;  // In order of offset, each wholly inside.

  // A rectangle has `bytes` in each row, and no attached pointers.
  std::size_t rows = 1;
  std::size_t host_pitch = 0;
  std::size_t device_pitch = 0;

  /// Whether it follows the transfer before it in one allocation on the device, with nothing but
  /// padding between them, so that one copy may serve both.
  bool adjoins_previous = false;

  // For the trace and the check: the variable, and whether its mapping begins or ends with this
  // copy.
  const char* name = nullptr;
  bool is_mapped = false;

  [[nodiscard]] std::size_t total_bytes() const { return rows * bytes; }
  /// From the first host byte to the last, gaps included.
  [[nodiscard]] std::size_t host_extent() const { return ((rows - 1) * host_pitch) + bytes; }

  // Staging memory has the rows next to each other, as the device sees them. These two copy the
  // bytes from `begin` up to `end` of that form, and `staging` is the address of the first.
  void pack(std::size_t begin, std::size_t end, std::byte* staging) const;
  void unpack(std::size_t begin, std::size_t end, const std::byte* staging) const;
};

}  // namespace sluice
