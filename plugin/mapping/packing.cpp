#include "mapping/packing.h"

#include "transfer/transfer.h"

namespace sluice {
namespace {

enum class Motion { in, both, out, none };

Motion motion_of(const MapItem& item) {
  if (item.has(MapFlag::to)) return item.has(MapFlag::from) ? Motion::both : Motion::in;
  return item.has(MapFlag::from) ? Motion::out : Motion::none;
}

/// A member lies in the mapping of its struct, unless it is reached through a pointer.
bool needs_memory(const MapItem& item) {
  return item.is_counted() && item.bytes > 0 &&
         (!item.has(MapFlag::member) || item.has(MapFlag::pointer_and_object));
}

}  // namespace

std::size_t pack_new_items(std::span<MapItem> items, const PresentTable& table) {
  SmallVector<MapItem*, 16> chosen;
  std::size_t total = 0;
  for (MapItem& item : items) {
    item.offset_in_block.reset();
    if (!needs_memory(item) || item.bytes > kSmallTransferBytes - total) continue;
    if (table.find(item.begin, item.bytes)) continue;
    chosen.push_back(&item);
    total += backend::aligned(item.bytes);
  }
  if (chosen.size() < 2) return 0;
  std::size_t next = 0;
  for (const Motion motion : {Motion::in, Motion::both, Motion::out, Motion::none}) {
    for (MapItem* item : chosen) {
      if (motion_of(*item) != motion) continue;
      item->offset_in_block = next;
      next += backend::aligned(item->bytes);
    }
  }
  return total;
}

}  // namespace sluice
