#pragma once

#include <cstddef>
#include <variant>

#include "device/submission.h"
#include "transfer/section.h"

namespace sluice {

/// An address on a device, or on the host if `device` is null.
struct Endpoint {
  Device* device = nullptr;
  std::byte* address = nullptr;

  /// The address with the device that has the memory, whichever `asked` is. That may be the host.
  static Endpoint of(const void* address, Device& asked);
};

/// A copy or a fill that the program asks for by address, outside the present table.
class MemoryOperation {
 public:
  /// The endpoints are those of the section's first element. Memory of another device than its
  /// endpoint names is used on its own.
  static MemoryOperation copy(Endpoint to, Endpoint from, Section section);
  static MemoryOperation fill(Endpoint to, std::byte value, std::size_t bytes);

  /// The device on whose stream all of it can be enqueued. Null if the host has to do the work:
  /// on its own memory, or between two devices without peer access.
  [[nodiscard]] Device* device() const { return device_; }
  /// The submission has to be one of `device()`.
  void enqueue(Submission& submission) const;

  /// Blocks until it is done.
  void run() const;

 private:
  MemoryOperation(Endpoint to, std::variant<Endpoint, std::byte> source, Section section,
                  Device* device)
      : to_(to), source_(source), section_(std::move(section)), device_(device) {}

  Endpoint to_;
  std::variant<Endpoint, std::byte> source_;
  Section section_;
  Device* device_;
};

}  // namespace sluice
