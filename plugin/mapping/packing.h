#pragma once

#include <span>

#include "mapping/map_item.h"
#include "mapping/present_table.h"

namespace sluice {

/// Gives the small items that are not in the table each an offset in one block of device memory,
/// and returns its size. Those that are copied in lie side by side, as do those that are copied
/// out, so that each way takes one transfer. Zero if there are not at least two.
std::size_t pack_new_items(std::span<MapItem> items, const PresentTable& table);

}  // namespace sluice
