#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// How reports spell names and quantities.
namespace sluice {

using Microseconds = double;

/// A line of the program. What is not known is empty, or 0.
struct Place {
  std::string_view file;
  std::string_view function;
  std::uint64_t line = 0;
};

/// Spells out the characters of UTF-8 text that would steer a terminal, as in "\x1b".
std::string printable(std::string_view text);

std::string time_text(Microseconds time);                          // "12.3 ms"
std::string bytes_text(double bytes);                              // "1.50 MiB"
std::string factor_text(double factor);                            // "1.25x"
std::string percent_text(double part, double whole);               // "12%"
std::string count_text(std::size_t count, std::string_view noun);  // "1 task", "2 tasks"
std::string times_text(std::size_t count);                         // "once", "2 times"

/// "solve<float>", for "solve<float>(int, float*) const".
std::string_view without_parameters(std::string_view function);

/// "solver.c:12" for each place, or "line 12 of main". Folders appear only where names clash.
std::vector<std::string> name_places(std::span<const Place> places);

}  // namespace sluice
