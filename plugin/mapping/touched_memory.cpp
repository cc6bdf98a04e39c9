#include "mapping/touched_memory.h"

namespace sluice {
namespace {

/// False if the address is not in memory that the driver knows.
bool try_note_allocation(Address pointer, MemoryManager& memory, trace::ConstructScope& construct) {
  const auto known = memory.classify(pointer_to(pointer));
  if (known) construct.touches(pointer, known->bytes_left);
  return known.has_value();
}

// All of it, as a kernel may step out of its section.
void note_mapping(const Mapping& mapping, const Site& site, trace::ConstructScope& construct) {
  construct.touches(mapping.begin, mapping.bytes());
  // Memory that a region has only for itself goes on to unrelated ones.
  if (site.kernel == nullptr || mapping.site != site)
    construct.touches(mapping.device_begin, mapping.bytes());
  if (!mapping.attachments.empty()) construct.touches_hidden_data();
}

}  // namespace

void note_touched(const MapItem& item, const Site& site, const PresentTable& table,
                  MemoryManager& memory, trace::ConstructScope& construct) {
  if (item.has(MapFlag::literal) && !item.is_capture()) {
    if (may_be_address(item.base)) try_note_allocation(item.base, memory, construct);
    return;
  }
  const bool is_private_data = item.has(MapFlag::is_private) && !item.has(MapFlag::attach);
  if (is_private_data) {
    if (item.bytes >= kPointerBytes) construct.touches_hidden_data();  // It may have pointers.
    return;
  }
  const std::size_t bytes = item.is_counted() ? ((item.rows - 1) * item.pitch) + item.bytes : 0;
  if (const auto mapping = item.mapping ? item.mapping : table.find(item.begin, bytes)) {
    note_mapping(*mapping, site, construct);
    if (!mapping->contains(item.begin, bytes)) construct.touches(item.begin, bytes);
  } else if (bytes > 0) {
    construct.touches(item.begin, bytes);
  } else if (item.begin != 0 && !try_note_allocation(item.begin, memory, construct)) {
    construct.touches_hidden_data();
  }
}

}  // namespace sluice
