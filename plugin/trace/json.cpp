#include "trace/json.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace sluice::trace {
namespace {

/// Of the UTF-8 sequence that the text starts with; 0 if it is not a valid one.
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  if (byte(0) < 0x80) return 1;
  std::size_t length = 2;
  if (byte(0) >= 0xe0) length = byte(0) >= 0xf0 ? 4 : 3;
  if (byte(0) < 0xc0 || byte(0) > 0xf4 || text.size() < length) return 0;
  unsigned point = byte(0) & (0x7fU >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xc0U) != 0x80) return 0;
    point = (point << 6U) | (byte(at) & 0x3fU);
  }
  constexpr std::array<unsigned, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = 0xd800 <= point && point <= 0xdfff;
  return point < kLeast[length] || point > 0x10ffff || is_surrogate ? 0 : length;
}

bool is_plain(unsigned char byte) {
  return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

void append_escaped(std::string& json, std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  while (!text.empty()) {
    auto taken = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    if (taken > 0) {
      json += text.substr(0, taken);
    } else if (taken = sequence_length(text); taken == 1) {
      const auto byte = static_cast<unsigned char>(text[0]);
      json.append("\\u00").append({kDigits[byte / 16U], kDigits[byte % 16U]});
    } else {
      json += taken == 0 ? "\\ufffd" : text.substr(0, taken);
    }
    text.remove_prefix(std::max<std::size_t>(taken, 1));
  }
}

void append_number(std::string& json, std::uint64_t value) {
  std::array<char, 20> digits{};
  json.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

}  // namespace

Members& Members::text(std::string_view key, std::string_view value) {
  if (value.empty()) return *this;
  begin(key);
  json_ += '"';
  append_escaped(json_, value);
  json_ += '"';
  return *this;
}

Members& Members::number(std::string_view key, std::uint64_t value) {
  begin(key);
  append_number(json_, value);
  return *this;
}

Members& Members::flag(std::string_view key, bool value) {
  if (!value) return *this;
  begin(key);
  json_ += "true";
  return *this;
}

Members& Members::time(std::string_view key, std::int64_t nanoseconds) {
  const auto length = static_cast<std::uint64_t>(std::max<std::int64_t>(nanoseconds, 0));
  number(key, length / 1000);
  append_number(json_, 1000 + (length % 1000));
  json_[json_.size() - 4] = '.';  // In place of the 1 that has kept the leading zeros.
  return *this;
}

Members& Members::object(std::string_view key, const Members& members) {
  begin(key);
  json_.append(1, '{').append(members.json_).append(1, '}');
  return *this;
}

Members& Members::list(std::string_view key, std::string_view elements) {
  if (elements.empty()) return *this;
  begin(key);
  json_.append(1, '[').append(elements).append(1, ']');
  return *this;
}

Members& Members::include(const Members& others) {
  if (!others.json_.empty()) add_element(json_, others.json_);
  return *this;
}

void Members::begin(std::string_view key) {
  constexpr std::size_t kUsualBytes = 256;
  json_.empty() ? json_.reserve(kUsualBytes) : json_.push_back(',');
  json_.append(1, '"').append(key).append("\":");
}

}  // namespace sluice::trace
