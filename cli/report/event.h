#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sluice::report {

/// One JSON value of an event. An event is a flat list of them, in which each array or object is
/// followed by all that it contains.
struct Value {
  enum class Type : std::uint8_t { null, boolean, number, text, array, object };

  Type type = Type::null;
  bool is_whole = false;    // A number that `whole` holds exactly.
  std::uint64_t whole = 0;  // Also a boolean.
  double number = 0;
  std::size_t contained = 0;
  std::string key;
  std::string text;
};

/// Typed access to an array or object of an event. What is absent or null reads as zero or empty,
/// and what has another type throws an `Error` that names it.
class Fields {
 public:
  Fields() = default;
  explicit Fields(const Value& container) : values_(&container + 1, container.contained) {}

  [[nodiscard]] const Value* find(std::string_view key) const;

  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] std::uint64_t whole(std::string_view key) const;
  [[nodiscard]] double time(std::string_view key) const;
  [[nodiscard]] double duration(std::string_view key) const;
  [[nodiscard]] std::string_view text(std::string_view key) const;
  [[nodiscard]] Fields object(std::string_view key) const;
  [[nodiscard]] Fields array(std::string_view key) const;

  /// Never throws, so that events of an unknown kind can be passed over.
  [[nodiscard]] std::string_view text_or_empty(std::string_view key) const;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t at = 0; at < values_.size(); at += 1 + values_[at].contained) {
      visit(values_[at]);
    }
  }

 private:
  std::span<const Value> values_;
};

// These check the type of an element of the array `name`, and return it.
std::uint64_t as_whole(const Value& value, std::string_view name);
Fields as_object(const Value& value, std::string_view name);
Fields as_array(const Value& value, std::string_view name);

using EventHandler = std::function<void(const Fields& event)>;

/// Reads the objects of a JSON list, which stands alone or is a document's `traceEvents`. Returns
/// what is wrong with the text if it does not get to the end.
std::optional<std::string> read_events(std::istream& text, const EventHandler& handle);

}  // namespace sluice::report
