#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <variant>

/// What a device can be given to do. Each operation is a plain value.
namespace sluice::backend {

/// A kernel's parameters, laid out as it expects them.
using Arguments = std::span<const std::byte>;

using Dimensions = std::array<std::uint32_t, 3>;

/// A kernel that makes its own teams takes `threads[0]` as a limit, or as none if it is zero.
struct Geometry {
  Dimensions teams{1, 1, 1};
  Dimensions threads{1, 1, 1};
  std::uint32_t shared_bytes = 0;

  bool operator==(const Geometry&) const = default;
};

struct Function {
  void* handle = nullptr;
  const char* label = "";  // For a back end that reports faults itself.
  std::uint32_t max_threads = 0;
  std::uint32_t most_argument_bytes = UINT32_MAX;  // Up to the end of its last parameter, if known.
  std::uint32_t resident_threads = 0;  // How many of its threads the whole device runs at once.
  std::uint16_t registers = 0;         // Of each thread, if known.
  /// On the host device, its only parameter is an array with the address of each argument.
  bool takes_addresses_on_host = false;

  bool operator==(const Function&) const = default;
};

/// What one copy moves: `rows` rows of `bytes`, each starting a pitch after the one before.
struct Shape {
  std::size_t bytes = 0;
  std::size_t rows = 1;
  std::size_t to_pitch = 0;
  std::size_t from_pitch = 0;

  [[nodiscard]] std::size_t total_bytes() const { return rows * bytes; }

  /// Calls `copy(to, from)` with the start of each row.
  template <class CopyRow>
  void for_each_row(void* to, const void* from, const CopyRow& copy) const {
    for (std::size_t row = 0; row < rows; ++row) {
      copy(static_cast<std::byte*>(to) + (row * to_pitch),
           static_cast<const std::byte*>(from) + (row * from_pitch));
    }
  }
};

/// Names a launch whose times the back end is to report; see kernel_times.h. 0 for none.
using Tag = std::uint32_t;

/// Its arguments need to last only until it is submitted.
struct Launch {
  Function function;
  Geometry geometry = {};
  Arguments arguments = {};
  Tag tag = 0;
  /// It needs nothing that is ahead of it in its queue. What comes later still follows all.
  bool may_overtake = false;
};

/// The device must be able to use the memory on both sides, unless the copy is pageable.
struct Copy {
  void* to;
  const void* from;
  Shape shape;
  /// One side is ordinary host memory, so submitting it may block. A back end that cannot do that
  /// while a gate is closed throws an Error whose cause is gate_closed.
  bool is_pageable = false;
};

struct Fill {
  void* to;
  std::byte value;
  std::size_t bytes;
};

/// The function runs on some host thread, and must not call the back end.
struct HostCall {
  std::function<void()> function;
};

using Operation = std::variant<Launch, Copy, Fill, HostCall>;

}  // namespace sluice::backend
