#pragma once

#include <cstdint>

#include "device/compiler_abi.h"
#include "mapping/map_item.h"

namespace sluice {

using Mapper = void (*)(void* handle, void* base, void* begin, std::int64_t bytes,
                        std::int64_t type, const char* name);

/// The parallel arrays in which compiled code passes a construct's list items.
struct MapArguments {
  std::int32_t count;
  void** bases;
  void* const* begins;
  const std::int64_t* sizes;
  const std::int64_t* types;
  const char* const* names;  // Null without -g.
  const Mapper* mappers;     // May be null.

  /// Adds the items in order, each followed by what its user mapper makes of it.
  /// Plain scalars need no item, and a strided section may need several.
  void append_to(MapItems& list) const;

  /// A kernel's arguments, as the host would pass them.
  void append_to(KernelWords& words) const;

  /// Answers use_device_ptr and use_device_addr, given the items after they were mapped.
  void return_addresses(const MapItems& mapped) const;

 private:
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count); }
  void append_strided(std::size_t index, MapItems& list) const;
  void require_member_described(std::size_t index, Compilers compilers) const;
  [[nodiscard]] bool has_constant_sizes() const;
  [[nodiscard]] Address next_object_after(const void* descriptor) const;
  [[nodiscard]] Address first_element(std::size_t index, const MapItem& item,
                                      std::size_t offset) const;
};

}  // namespace sluice
