#include "mapping/map_item.h"

#include <array>
#include <cstring>
#include <utility>

#include "mapping/present_table.h"
#include "support/origin.h"
#include "support/text.h"

namespace sluice {
namespace {

const char* kind_of(const MapItem& item) {
  const bool to = item.has(MapFlag::to);
  if (item.has(MapFlag::is_private)) return to ? "firstprivate" : "private";
  if (item.has(MapFlag::attach)) return "attach";
  if (item.has(MapFlag::return_address)) return "use_device_addr";
  if (item.has(MapFlag::literal)) return item.is_capture() ? "capture" : "by value";
  if (item.has(MapFlag::remove)) return "delete";
  if (item.has(MapFlag::from)) return to ? "tofrom" : "from";
  return to ? "to" : "storage";
}

}  // namespace

Address MapItem::host_base() const {
  if (!has(MapFlag::pointer_and_object) && !has(MapFlag::attach)) return base;
  Address value = 0;
  std::memcpy(&value, pointer_to(base), sizeof value);
  return value;
}

Address MapItem::device_base() const {
  return mapping ? mapping->translate(host_base()) : host_base();
}

std::string MapItem::describe() const { return describe_memory(name, pointer_to(begin), bytes); }

std::string MapItem::describe_with_type() const {
  constexpr auto kModifiers = std::to_array<std::pair<MapFlag, const char*>>({
      {MapFlag::always, "always, "},
      {MapFlag::close, "close, "},
      {MapFlag::present, "present, "},
      {MapFlag::ompx_hold, "ompx_hold, "},
      {MapFlag::implicit, "implicit, "},
  });
  std::string text;
  for (const auto& [flag, word] : kModifiers) text += has(flag) ? word : "";
  return concat(text, kind_of(*this), ": ", describe(),
                rows > 1 ? concat(" in each of ", rows, " rows") : "");
}

}  // namespace sluice
