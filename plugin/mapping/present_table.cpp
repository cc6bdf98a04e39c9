#include "mapping/present_table.h"

#include <algorithm>

namespace sluice {

std::string Mapping::describe() const {
  return concat(describe_memory(name, pointer_to(begin), end - begin), ", mapped by ",
                site.describe());
}

std::string Mapping::describe_in_full() const {
  return concat(describe(), " to ", pointer_to(device_begin),
                "; references: ", memory ? concat(references + pointer_references) : "permanent",
                ompx_holds > 0 ? concat(", holds: ", ompx_holds) : "");
}

std::shared_ptr<Mapping> PresentTable::find(Address begin, std::size_t bytes) const {
  const auto next = by_end_.upper_bound(begin);
  if (next == by_end_.end()) return nullptr;
  const Mapping& mapping = *next->second;
  const bool matches = bytes == 0 ? begin != 0 && std::min(mapping.base, mapping.begin) <= begin
                                  : mapping.begin < begin + bytes;
  return matches ? next->second : nullptr;
}

std::shared_ptr<Mapping> PresentTable::find_containing(Address begin, std::size_t bytes) const {
  const auto next = by_end_.upper_bound(begin);
  return next != by_end_.end() && next->second->contains(begin, bytes) ? next->second : nullptr;
}

}  // namespace sluice
