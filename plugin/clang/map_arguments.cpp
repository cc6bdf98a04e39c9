#include "clang/map_arguments.h"

#include <algorithm>
#include <span>

#include "clang/strided_section.h"
#include "libomp/the_runtime.h"
#include "runtime/compiler_evidence.h"
#include "runtime/exported.h"
#include "support/error.h"

namespace sluice {
namespace {

bool has(std::int64_t type, MapFlag flag) { return (type & static_cast<std::int64_t>(flag)) != 0; }

MapItem& add_item(MapItems& list, const void* base, const void* begin, std::int64_t bytes,
                  std::int64_t type, const char* name) {
  MapItem& item = list.emplace_back();
  item.base = address_of(base);
  item.begin = address_of(begin);
  item.bytes = static_cast<std::size_t>(bytes);
  item.type = static_cast<std::uint64_t>(type);
  item.name = name;
  return item;
}

/// One more than the index of the struct's item; 0 if the item is not a member.
std::size_t parent_in(std::int64_t type) { return static_cast<std::uint64_t>(type) >> 48U; }

}  // namespace

void MapArguments::append_to(MapItems& list) const {
  std::uint32_t arguments = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const bool is_argument = has(types[i], MapFlag::parameter);
    if (is_argument) ++arguments;
    if (is_argument && has(types[i], MapFlag::literal) && has(types[i], MapFlag::implicit))
      continue;
    if (has(types[i], MapFlag::non_contiguous)) {
      append_strided(i, list);
      continue;
    }
    const char* const name = names == nullptr ? nullptr : names[i];
    MapItem& item = add_item(list, bases[i], begins[i], sizes[i], types[i], name);
    if (is_argument) item.argument = arguments;
    if (mappers != nullptr && mappers[i] != nullptr && item.is_counted() && item.bytes > 0) {
      item.expanded = true;
      mappers[i](&list, bases[i], begins[i], sizes[i], types[i], name);
    }
  }
}

void MapArguments::append_strided(std::size_t index, MapItems& list) const {
  MapItem item;
  item.base = address_of(bases[index]);
  item.type = static_cast<std::uint64_t>(types[index]) &
              ~static_cast<std::uint64_t>(MapFlag::non_contiguous);
  item.name = names == nullptr ? nullptr : names[index];
  // The array of types is a constant in the module that contains the construct.
  const Program* const program = the_runtime().program_containing(types);
  const Compilers compilers = program != nullptr ? program->compilers : Compilers();
  if (item.has(MapFlag::member)) require_member_described(index, compilers);
  if (begins[index] == bases[index]) refuse_missing_descriptor();
  const auto [section, offset] = read_strided_section(
      {.descriptor = begins[index],
       .has_offsets_in_bytes = compilers.common(&CompilerAbi::has_offsets_in_bytes),
       .size = sizes[index],
       .is_size_constant = has_constant_sizes(),
       .name = item.name,
       .limit = next_object_after(begins[index])});
  const Address first = first_element(index, item, offset);
  const Mapper mapper = mappers == nullptr ? nullptr : mappers[index];
  section.for_each_rectangle([&](std::size_t at, std::size_t, const backend::Shape& shape) {
    item.begin = first + at;
    item.bytes = shape.bytes;
    item.rows = shape.rows;
    item.pitch = shape.to_pitch;
    if (mapper == nullptr) {
      list.push_back(item);
      return;
    }
    for (std::size_t row = 0; row < item.rows; ++row) {
      mapper(&list, bases[index], pointer_to(item.begin + (row * item.pitch)),
             static_cast<std::int64_t>(item.bytes), static_cast<std::int64_t>(item.type),
             item.name);
    }
  });
}

// Before clang 22, the struct's item gets the descriptor, and the member's size is 0 unless it is a
// variable. Where the compiler is not known, those two signs stand in for it.
void MapArguments::require_member_described(std::size_t index, Compilers compilers) const {
  const auto known = compilers.common(&CompilerAbi::describes_strided_members);
  const void* const of_struct = begins[parent_in(types[index]) - 1];
  if (known ? *known : sizes[index] != 0 && !is_descriptor(of_struct, sizes[index])) return;
  throw Error(describe(compilers.with(&CompilerAbi::describes_strided_members, false)),
              " does not describe a strided section of a struct's member; go through a pointer to "
              "the member");
}

// If all are constants, a blocking construct has them beside its types, and not beside its begins.
bool MapArguments::has_constant_sizes() const {
  const auto distance_to = [&](const void* other) {
    return std::max(address_of(sizes), address_of(other)) -
           std::min(address_of(sizes), address_of(other));
  };
  return distance_to(types) < distance_to(static_cast<const void*>(begins));
}

// The descriptors of a construct lie in one stack frame with its arrays.
Address MapArguments::next_object_after(const void* descriptor) const {
  Address next = UINTPTR_MAX;
  const auto consider = [&](const void* object) {
    if (address_of(object) > address_of(descriptor)) next = std::min(next, address_of(object));
  };
  consider(static_cast<const void*>(bases));
  consider(static_cast<const void*>(begins));
  consider(sizes);
  for (std::size_t i = 0; i < size(); ++i) {
    if (has(types[i], MapFlag::non_contiguous)) consider(begins[i]);
  }
  return next;
}

// For an array in a struct, clang passes the struct's address and loses the array's. But the
// struct's own item starts at the first element of its lowest member.
Address MapArguments::first_element(std::size_t index, const MapItem& item,
                                    std::size_t offset) const {
  const Address from_base = item.host_base() + offset;
  const std::size_t parent = parent_in(types[index]);
  if (parent == 0 || item.has(MapFlag::pointer_and_object)) return from_base;
  const std::span list(types, size());
  const Address lowest = address_of(begins[parent - 1]);
  if (std::ranges::count(list, parent, parent_in) == 1) return lowest;
  if (from_base == lowest && std::ranges::count_if(list, [&](std::int64_t type) {
                               return parent_in(type) == parent &&
                                      has(type, MapFlag::non_contiguous);
                             }) == 1) {
    return lowest;
  }
  throw Error(
      "clang does not pass the address of a strided member that shares its construct with "
      "other members of the struct; give it a target update of its own");
}

void MapArguments::append_to(KernelWords& words) const {
  words.push_back(nullptr);
  for (std::size_t i = 0; i < size(); ++i) {
    if (has(types[i], MapFlag::parameter)) words.push_back(bases[i]);
  }
}

void MapArguments::return_addresses(const MapItems& mapped) const {
  std::size_t i = 0;
  for (const MapItem& item : mapped) {
    if (!item.has(MapFlag::return_address)) continue;
    while (!has(types[i], MapFlag::return_address)) ++i;
    const bool is_null = !item.mapping && item.has(MapFlag::null_if_absent);
    bases[i++] = is_null ? nullptr : pointer_to(item.device_base());
  }
}

}  // namespace sluice

using sluice::MapFlag;

SLUICE_EXPORT void __tgt_push_mapper_component(void* handle, void* base, void* begin,
                                               std::int64_t bytes, std::int64_t type,
                                               const char* name) noexcept {
  // The return address belongs to the item that the mapper was called for.
  type &= ~static_cast<std::int64_t>(MapFlag::return_address);
  sluice::or_fatal([&] {
    sluice::add_item(*static_cast<sluice::MapItems*>(handle), base, begin, bytes, type, name);
  });
}

// A mapper adds this to the index of each component's parent. Sluice finds parents by address and
// only asks whether there is one, so a constant serves, and cannot overflow the index's 16 bits.
SLUICE_EXPORT std::int64_t __tgt_mapper_num_components(void* /*handle*/) noexcept { return 1; }
