#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "support/address.h"
#include "support/small_vector.h"

namespace sluice {

struct Mapping;

/// The bits of a map type, as clang emits them.
enum class MapFlag : std::uint64_t {
  to = 0x1,
  from = 0x2,
  always = 0x4,
  remove = 0x8,
  pointer_and_object = 0x10,  // `base` is the address of a pointer to attach.
  parameter = 0x20,
  return_address = 0x40,  // use_device_ptr and use_device_addr.
  is_private = 0x80,
  literal = 0x100,
  implicit = 0x200,
  close = 0x400,
  present = 0x1000,
  ompx_hold = 0x2000,
  attach = 0x4000,          // Only attaches the pointer at `base` to `begin`.
  null_if_absent = 0x8000,  // With `return_address`.
  non_contiguous = 1ULL << 44U,
  member = 0xffffULL << 48U,
};

/// One list item of a construct, or one component that a user mapper made of it.
struct MapItem {
  Address base = 0;
  Address begin = 0;
  std::size_t bytes = 0;
  std::uint64_t type = 0;
  const char* name = nullptr;  // ";expression;file;line;column;;" under -g.
  // A strided update has `bytes` in each row.
  std::size_t rows = 1;
  std::size_t pitch = 0;
  /// A mapper's components stand for this item, which is only there to be translated.
  bool expanded = false;
  /// Its index among the kernel's arguments; 0, the launch environment's index, if it has none.
  std::uint32_t argument = 0;

  /// If it is to be mapped in a block that it shares with other items.
  std::optional<std::size_t> offset_in_block;

  /// Where it was found; null if it is not present.
  std::shared_ptr<Mapping> mapping;
  /// For `pointer_and_object` and `attach`: where the pointer itself was found.
  std::shared_ptr<Mapping> pointer_mapping;

  [[nodiscard]] bool has(MapFlag flag) const {
    return (type & static_cast<std::uint64_t>(flag)) != 0;
  }

  /// Whether it counts as a reference to a mapping.
  [[nodiscard]] bool is_counted() const {
    return !expanded && !has(MapFlag::literal) && !has(MapFlag::is_private) &&
           !has(MapFlag::attach);
  }

  /// A reference in a lambda's closure: `base` is the slot, and `begin` what it refers to.
  [[nodiscard]] bool is_capture() const {
    return has(MapFlag::literal) && has(MapFlag::pointer_and_object);
  }

  /// For `attach`: the bytes that follow the pointer and belong to it.
  [[nodiscard]] std::size_t descriptor_tail() const {
    return bytes > kPointerBytes ? bytes - kPointerBytes : 0;
  }

  /// The host address that the kernel's pointer corresponds to.
  [[nodiscard]] Address host_base() const;
  /// The device address that corresponds to `host_base`, if the item is present; else `host_base`.
  [[nodiscard]] Address device_base() const;

  // For messages.
  [[nodiscard]] std::string describe() const;
  /// Like a clause: "always, to: 'v' (...)".
  [[nodiscard]] std::string describe_with_type() const;
};

using MapItems = SmallVector<MapItem, 16>;
using KernelWords = SmallVector<void*, 32>;

}  // namespace sluice
