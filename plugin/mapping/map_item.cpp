#include "mapping/map_item.h"

#include <cstring>
#include <string_view>

#include "mapping/present_table.h"
#include "support/text.h"

namespace sluice {

Address MapItem::host_base() const {
  if (!has(MapFlag::pointer_and_object) && !has(MapFlag::attach)) return base;
  Address value = 0;
  std::memcpy(&value, pointer_to(base), sizeof value);
  return value;
}

Address MapItem::device_base() const {
  return mapping ? mapping->translate(host_base()) : host_base();
}

std::string MapItem::describe() const {
  std::string extent = concat(bytes, " bytes at ", pointer_to(begin));
  if (name == nullptr || *name != ';') return extent;
  const std::string_view fields = name + 1;
  const std::string_view expression = fields.substr(0, fields.find(';'));
  return expression == "unknown" ? extent : concat('\'', expression, "' (", extent, ')');
}

}  // namespace sluice
