#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/program.h"

namespace sluice {

/// `__tgt_device_image`.
struct DeviceImage {
  const std::byte* begin;
  const std::byte* end;
  const std::byte* entries_begin;
  const std::byte* entries_end;
};

/// `__tgt_bin_desc`: what a module registers.
struct Descriptor {
  std::int32_t image_count;
  const DeviceImage* images;
  const std::byte* entries_begin;
  const std::byte* entries_end;
};

/// From the bits that stand for the clauses of a `requires` directive.
inline bool requires_unified_memory(std::uint64_t clauses) { return (clauses & 0x08U) != 0; }

Program read_program(const Descriptor& descriptor);

}  // namespace sluice
