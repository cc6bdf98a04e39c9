#pragma once

#include <cstddef>
#include <vector>

#include "device/submission.h"

namespace sluice {

/// Up to this size, copying on the submitting thread is quicker than handing the job over.
inline constexpr std::size_t kSmallTransferBytes = std::size_t{256} << 10;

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

  [[nodiscard]] std::size_t total_bytes() const { return rows * bytes; }
  /// From the first host byte to the last, gaps included.
  [[nodiscard]] std::size_t host_extent() const { return ((rows - 1) * host_pitch) + bytes; }
};

// A driver blocks on copies from and to ordinary host memory, so these stage them through pinned
// buffers. Memory that the device can reach goes directly. None of them blocks a deferred
// construct.

/// The host memory must stay as it is until the submission's next checkpoint is reached.
void upload(Submission& submission, const Transfer& transfer);

/// Takes the value at once.
void upload_value(Submission& submission, void* device, const void* value, std::size_t bytes);

/// The host has the data when the submission's next checkpoint is reached.
void download(Submission& submission, const Transfer& transfer);

}  // namespace sluice
