#include "mapping/unified_memory.h"

#include <algorithm>

namespace sluice::unified_memory {

bool stays_on_host(const MapItem& item, const PresentTable& table) {
  if (!item.has(MapFlag::close)) return true;
  // Kernels would not find a copy of a member whose struct is on the host.
  if (!item.has(MapFlag::pointer_and_object)) return item.has(MapFlag::member);
  // Nor may a declare target variable move: other kernels reach it without a map clause.
  const auto container = table.find_containing(item.base, kPointerBytes);
  return container ? !container->memory : item.has(MapFlag::member);
}

void keep_pointees_with_their_pointers(std::span<MapItem> items, const Site& site,
                                       const PresentTable& table) {
  for (const MapItem& pointer : items) {
    if (!pointer.has(MapFlag::attach) || pointer.has(MapFlag::is_private)) continue;
    const auto container = table.find_containing(pointer.base, kPointerBytes);
    const auto copies_it = [&](const MapItem& item) {
      return item.is_counted() && pointer.base - item.begin < item.bytes &&
             !stays_on_host(item, table);
    };
    // In a data construct, it may as well be a plain pointer that regions will translate.
    if (container ? container->memory != nullptr
                  : site.kernel == nullptr || std::ranges::any_of(items, copies_it)) {
      continue;
    }
    for (MapItem& item : items) {
      if (item.is_counted() && item.argument == 0 && item.begin == pointer.begin) {
        item.type &= ~static_cast<std::uint64_t>(MapFlag::close);
      }
    }
  }
}

}  // namespace sluice::unified_memory
