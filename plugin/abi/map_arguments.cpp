#include "abi/map_arguments.h"

#include "abi/exported.h"
#include "support/error.h"

namespace sluice::abi {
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

}  // namespace

void MapArguments::append_to(MapItems& list) const {
  std::uint32_t arguments = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_argument = has(types[i], MapFlag::parameter);
    if (is_argument) ++arguments;
    if (is_argument && has(types[i], MapFlag::literal) && has(types[i], MapFlag::implicit))
      continue;
    const char* const name = names == nullptr ? nullptr : names[i];
    MapItem& item = add_item(list, bases[i], begins[i], sizes[i], types[i], name);
    if (is_argument) item.argument = arguments;
    if (mappers != nullptr && mappers[i] != nullptr && item.is_counted() && item.bytes > 0) {
      item.expanded = true;
      mappers[i](&list, bases[i], begins[i], sizes[i], types[i], name);
    }
  }
}

void MapArguments::append_to(KernelWords& words) const {
  words.push_back(nullptr);
  for (std::size_t i = 0; i < count; ++i) {
    if (has(types[i], MapFlag::parameter)) words.push_back(bases[i]);
  }
}

void MapArguments::return_addresses(const MapItems& mapped) const {
  std::size_t i = 0;
  for (const MapItem& item : mapped) {
    if (!item.has(MapFlag::return_address)) continue;
    while (!has(types[i], MapFlag::return_address)) ++i;
    bases[i++] = pointer_to(item.device_base());
  }
}

}  // namespace sluice::abi

using sluice::MapFlag;

SLUICE_EXPORT void __tgt_push_mapper_component(void* handle, void* base, void* begin,
                                               std::int64_t bytes, std::int64_t type,
                                               const char* name) noexcept {
  // That belongs to the item that the mapper was called for.
  type &= ~static_cast<std::int64_t>(MapFlag::return_address);
  sluice::or_fatal([&] {
    sluice::abi::add_item(*static_cast<sluice::MapItems*>(handle), base, begin, bytes, type, name);
  });
}

// A mapper adds this to the index of each component's parent. Sluice finds parents by address and
// only asks whether there is one, so a constant serves, and cannot overflow the index's 16 bits.
SLUICE_EXPORT std::int64_t __tgt_mapper_num_components(void* /*handle*/) noexcept { return 1; }
