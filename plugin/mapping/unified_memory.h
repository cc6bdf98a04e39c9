#pragma once

#include <span>

#include "mapping/map_item.h"
#include "mapping/present_table.h"

// What gets a device copy under unified_shared_memory: only `close` items that kernels would find.
namespace sluice::unified_memory {

/// For an item that is absent.
[[nodiscard]] bool stays_on_host(const MapItem& item, const PresentTable& table);

/// Clang 22 passes the pointer of a section as an item of its own. If that stays on the host, a
/// kernel would follow it to the host's data, so this takes `close` from the section.
void keep_pointees_with_their_pointers(std::span<MapItem> items, const Site& site,
                                       const PresentTable& table);

}  // namespace sluice::unified_memory
