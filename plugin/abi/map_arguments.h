#pragma once

#include <cstdint>

#include "mapping/map_item.h"

namespace sluice::abi {

using Mapper = void (*)(void* handle, void* base, void* begin, std::int64_t bytes,
                        std::int64_t type, const char* name);

/// The parallel arrays in which compiled code passes a construct's list items.
struct MapArguments {
  std::size_t count;
  void** bases;
  void* const* begins;
  const std::int64_t* sizes;
  const std::int64_t* types;
  const char* const* names;  // Null without -g.
  const Mapper* mappers;     // May be null.

  /// Adds the items in order, each followed by what its user mapper makes of it.
  /// Plain scalars need no item.
  void append_to(MapItems& list) const;

  /// A kernel's arguments, as the host would pass them.
  void append_to(KernelWords& words) const;

  /// Answers use_device_ptr and use_device_addr, given the items after they were mapped.
  void return_addresses(const MapItems& mapped) const;
};

}  // namespace sluice::abi
