#include "mapping/checked_mappings.h"

#include <unordered_set>

namespace sluice {

void add_checked_block(const Mapping& mapping, Device& device) {
  using check::Block;
  if (mapping.associated) return;  // Its memory is an allocation of the program's.
  // The "variable" of an indirect function is its code.
  const bool is_data = mapping.memory || device.backend().description().is_host ||
                       device.backend().classify(pointer_to(mapping.device_begin));
  if (!is_data) return;
  check::blocks::add(std::make_shared<Block>(
      mapping.memory ? Block::Kind::mapping : Block::Kind::variable, &device, mapping.device_begin,
      mapping.bytes(), device.number(), mapping.begin,
      keep_for_good(expression_in(mapping.name).c_str()), mapping.memory));
}

std::vector<check::Given> given_by(std::span<const MapItem> items, const PresentTable& table) {
  std::vector<check::Given> given;
  std::vector<const Mapping*> reached;
  for (const MapItem& item : items) {
    if (item.mapping) {
      given.push_back({.memory = item.mapping->device_begin,
                       .name = item.name,
                       .is_pointer = item.bytes == 0,
                       .would_copy_in = item.bytes > 0 && item.has(MapFlag::to)});
      reached.push_back(item.mapping.get());
    } else if (item.has(MapFlag::literal)) {
      given.push_back({.memory = item.base, .name = item.name, .is_pointer = true});
    } else if (item.is_counted()) {
      given.push_back({.memory = item.begin,
                       .name = item.name,
                       .is_pointer = item.bytes == 0,
                       .host_bytes = item.bytes});
    }
  }
  // An attached pointer may point before its section, where no search would find it.
  for (std::unordered_set<const Mapping*> seen; !reached.empty();) {
    const Mapping* const mapping = reached.back();
    reached.pop_back();
    if (!seen.insert(mapping).second) continue;
    for (const auto& [slot, attachment] : mapping->attachments) {
      const auto pointee = table.find_containing(attachment.pointee, 0);
      if (!pointee) continue;
      given.push_back({.memory = pointee->device_begin, .is_argument = false});
      reached.push_back(pointee.get());
    }
  }
  return given;
}

}  // namespace sluice
