#pragma once

#include "device/memory_manager.h"
#include "mapping/map_item.h"
#include "mapping/present_table.h"
#include "trace/scopes.h"

namespace sluice {

/// Tells the construct what memory the item lets it touch. When in doubt it says more, since a
/// report must not call a dependence needless that is not. Needs the table's lock.
void note_touched(const MapItem& item, const Site& site, const PresentTable& table,
                  MemoryManager& memory, trace::ConstructScope& construct);

}  // namespace sluice
