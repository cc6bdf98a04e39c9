// Splits JSON text into events. This is the only file that includes the JSON library.
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/report/event.h"
#include "support/wording.h"

namespace sluice::report {
namespace {

/// Handles the library's SAX calls. It holds one event at a time, so that a trace of any size can
/// be read, and one that is cut off loses only its last event.
class EventSplitter {
 public:
  explicit EventSplitter(const EventHandler& handle) : handle_(handle) {}

  [[nodiscard]] const std::string& syntax_error() const { return syntax_error_; }

  bool null() {
    add(Value::Type::null);
    return true;
  }

  bool boolean(bool flag) {
    add(Value::Type::boolean).whole = flag ? 1 : 0;
    return true;
  }

  bool string(std::string& text) {
    add(Value::Type::text).text = text;
    return true;
  }

  bool key(std::string& text) {
    key_ = text;
    return true;
  }

  bool number_unsigned(std::uint64_t number) {
    Value& value = add(Value::Type::number);
    value.number = static_cast<double>(number);
    value.is_whole = true;
    value.whole = number;
    return true;
  }

  bool number_integer(std::int64_t number) { return number_float(static_cast<double>(number), {}); }

  /// Tools that reformat JSON may write 1000000 as 1e6.
  bool number_float(double number, const std::string& /*text*/) {
    Value& value = add(Value::Type::number);
    value.number = number;
    value.is_whole = number >= 0 && number < 0x1p64 && number == std::floor(number);
    if (value.is_whole) value.whole = static_cast<std::uint64_t>(number);
    return true;
  }

  bool start_object(std::size_t /*size*/) { return open(Value::Type::object); }
  bool start_array(std::size_t /*size*/) { return open(Value::Type::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const std::exception& error) {
    // Drops the library's name for the error, and its quotation of a token of any length.
    std::string_view text = error.what();
    text.remove_prefix(text.find("] ") + 2);
    syntax_error_ = printable(text.substr(0, text.find("; last read")));
    return false;
  }

 private:
  /// What lies outside an event goes to a slot that the next value overwrites.
  Value& add(Value::Type type) {
    if (open_.empty()) used_ = 0;
    if (used_ == values_.size()) values_.emplace_back();
    Value& value = values_[used_++];
    value.type = type;
    value.is_whole = false;
    value.contained = 0;
    value.key = key_;
    return value;
  }

  bool open(Value::Type type) {
    if (!open_.empty() || (depth_ == events_depth_ && type == Value::Type::object)) {
      add(type);
      open_.push_back(used_ - 1);
      return true;
    }
    // Chrome's format also allows the array of events to stand alone.
    const bool has_events = depth_ == 0 || (depth_ == 1 && key_ == "traceEvents");
    ++depth_;
    if (has_events && type == Value::Type::array) events_depth_ = depth_;
    return true;
  }

  bool close() {
    if (open_.empty()) {
      if (depth_-- == events_depth_) events_depth_ = kOutside;
      return true;
    }
    values_[open_.back()].contained = used_ - open_.back() - 1;
    open_.pop_back();
    if (open_.empty()) handle_(Fields(values_[0]));
    return true;
  }

  static constexpr std::size_t kOutside = ~std::size_t{0};

  const EventHandler& handle_;
  std::size_t depth_ = 0;  // Of the containers around the events.
  std::size_t events_depth_ = kOutside;
  std::vector<Value> values_;  // Reused, with the memory of their strings.
  std::size_t used_ = 0;
  std::vector<std::size_t> open_;
  std::string key_;
  std::string syntax_error_;
};

}  // namespace

std::optional<std::string> read_events(std::istream& text, const EventHandler& handle) {
  EventSplitter splitter(handle);
  // Not json::sax_parse, which also compiles the readers of five binary formats.
  using Input = nlohmann::detail::input_stream_adapter;
  if (nlohmann::detail::parser<nlohmann::json, Input>(Input(text)).sax_parse(&splitter))
    return std::nullopt;
  return splitter.syntax_error();
}

}  // namespace sluice::report
