#pragma once

#include <sstream>
#include <string>

namespace sluice {

/// Joins anything that can be streamed into one string. `cold` keeps the code for messages apart
/// from the code that every region runs.
template <class... Parts>
[[gnu::cold, gnu::noinline]] std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

}  // namespace sluice
