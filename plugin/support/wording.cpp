#include "support/wording.h"

#include <array>
#include <cstdio>
#include <unordered_map>

namespace sluice {
namespace {

std::string fixed_point(double number, int decimals) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, number);
  return text.data();
}

/// Three digits, in the largest unit that fits.
std::string scaled(double number, double step, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; number >= step - 0.5 && unit + 1 < units.size(); ++unit) number /= step;
  const int decimals = number == 0 || number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
  return fixed_point(number, decimals) + ' ' + units[unit];
}

/// The length of the control character or change of writing direction that starts `text`, or 0.
std::size_t control_length(std::string_view text) {
  const auto byte = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7f) return 1;
  if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) <= 0x9f) return 2;
  const bool separates_or_overrides = byte(1) == 0x80 && byte(2) >= 0xa8 && byte(2) <= 0xae;
  const bool isolates = byte(1) == 0x81 && byte(2) >= 0xa6 && byte(2) <= 0xa9;
  return byte(0) == 0xe2 && (separates_or_overrides || isolates) ? 3 : 0;
}

std::string_view without_folder(std::string_view file) { return file.substr(file.rfind('/') + 1); }

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string result;
  std::size_t to_spell = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (to_spell == 0) to_spell = control_length(text.substr(at));
    if (to_spell == 0) {
      result += text[at];
      continue;
    }
    const auto byte = static_cast<unsigned char>(text[at]);
    result += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    --to_spell;
  }
  return result;
}

std::string time_text(Microseconds time) { return scaled(time, 1000, std::array{"us", "ms", "s"}); }

std::string bytes_text(double bytes) {
  if (bytes < 1024) return fixed_point(bytes, 0) + " B";
  return scaled(bytes / 1024, 1024, std::array{"KiB", "MiB", "GiB", "TiB"});
}

std::string factor_text(double factor) { return fixed_point(factor, 2) + 'x'; }

std::string percent_text(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  if (percent > 0 && percent < 0.1) return "<0.1%";
  return fixed_point(percent, percent == 0 || percent >= 9.95 ? 0 : 1) + '%';
}

std::string count_text(std::size_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

std::string times_text(std::size_t count) {
  return count == 1 ? "once" : count_text(count, "time");
}

std::string_view without_parameters(std::string_view function) {
  const std::size_t end = function.rfind(')');
  if (end == std::string_view::npos || function.find_first_of(":>}", end) != std::string_view::npos)
    return function;
  int depth = 0;
  for (std::size_t at = end; at > 0; --at) {
    if (function[at] == ')') ++depth;
    if (function[at] == '(' && --depth == 0) return function.substr(0, at);
  }
  return function;
}

std::vector<std::string> name_places(std::span<const Place> places) {
  std::unordered_map<std::string_view, std::string_view> only_file_named;
  for (const Place& place : places) {
    auto& only = only_file_named.try_emplace(without_folder(place.file), place.file).first->second;
    if (only != place.file) only = "";
  }
  std::vector<std::string> names;
  for (const Place& place : places) {
    const std::string line = std::to_string(place.line);
    std::string& name = names.emplace_back();
    if (place.line == 0) {
      name = "an unknown line";
    } else if (place.file.empty()) {
      name.append("line ").append(line);
      if (!place.function.empty()) name.append(" of ").append(without_parameters(place.function));
    } else {
      const std::string_view file = without_folder(place.file);
      name.append(only_file_named[file].empty() ? place.file : file).append(":").append(line);
    }
  }
  return names;
}

}  // namespace sluice
