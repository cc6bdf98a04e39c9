#pragma once

#include <span>
#include <vector>

#include "check/construct.h"
#include "mapping/map_item.h"
#include "mapping/present_table.h"

// What the check needs to know of a present table. These need the table's lock.
namespace sluice {

/// For a mapping that has just been made.
void add_checked_block(const Mapping& mapping, Device& device);

/// What the kernel of a region with these items is given. They must have been entered.
std::vector<check::Given> given_by(std::span<const MapItem> items, const PresentTable& table);

}  // namespace sluice
