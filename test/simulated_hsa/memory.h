#pragma once

#include <cstddef>

#include "agent.h"

namespace simulated {

/// Its number is its handle.
enum class Pool : std::uint8_t { device = 1, group, host, arguments, locked, image };

/// Memory that the runtime knows.
struct Region {
  Pool pool;
  std::byte* begin;
  std::size_t bytes;
  bool is_open_to_gpu = true;
  int users = 0;  // Unfinished packets and copies.
};

/// Null unless one region has all those bytes.
std::shared_ptr<Region> region_with(const void* address, std::size_t bytes);

std::size_t free_device_bytes();

void add_region(const Region& region);
void remove_region(void* begin);

}  // namespace simulated
