#pragma once

#include <cstddef>
#include <cstdint>

#include "device/program.h"

namespace sluice::abi {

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

/// Understands the entries of clang 19 and of clang 22.
Program read_program(const Descriptor& descriptor);

}  // namespace sluice::abi
