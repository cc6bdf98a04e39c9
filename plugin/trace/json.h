#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sluice::trace {

/// The members of a JSON object. Keys need no escaping.
class Members {
 public:
  /// Leaves out an empty text. Bytes that are not UTF-8 become U+FFFD.
  Members& text(std::string_view key, std::string_view value);
  Members& number(std::string_view key, std::uint64_t value);
  /// Leaves out `false`.
  Members& flag(std::string_view key, bool value);
  /// In microseconds, and at least 0.
  Members& time(std::string_view key, std::int64_t nanoseconds);
  Members& object(std::string_view key, const Members& members);
  /// `elements` is JSON, with commas in between. Leaves out an empty list.
  Members& list(std::string_view key, std::string_view elements);
  Members& include(const Members& others);

  [[nodiscard]] std::string braced() const { return '{' + json_ + '}'; }

 private:
  void begin(std::string_view key);

  std::string json_;
};

/// Adds to what `Members::list` takes.
inline void add_element(std::string& elements, std::string_view json) {
  if (!elements.empty()) elements += ',';
  elements += json;
}

}  // namespace sluice::trace
