#pragma once

#include <istream>
#include <string>
#include <vector>

#include "support/wording.h"

// What the processes under `sluice check` have found.
namespace sluice::report {

/// A construct's or the host's part in a race. Its texts are printable.
struct Racer {
  std::string construct;  // Empty for the host.
  std::string file;
  std::string function;
  std::uint64_t line = 0;
  bool nowait = false;

  auto operator<=>(const Racer&) const = default;
};

/// What one of the two did to a variable.
struct Use {
  std::string action;
  std::string item;  // For a depend clause. Empty without debug information.
  bool has_clause = false;
  bool is_kernel = false;
};

struct Race {
  struct Variable {
    Use first;
    Use second;
    std::string doubt;  // Empty if the race is certain.
  };

  Racer first;
  Racer second;
  bool are_siblings = true;
  bool ended_program = false;       // A rerun without the other's changes crashed or hung.
  std::vector<Variable> variables;  // Either all are certain, or none is.

  [[nodiscard]] bool is_certain() const { return variables.front().doubt.empty(); }
};

struct Verdicts {
  std::vector<Race> races;  // One for each pair of lines, the certain ones first.
  std::vector<std::string> notes;
  std::vector<std::string> reasons_to_stop;
  std::vector<Racer> failed_reruns;  // They ended the program although nothing was changed.
  std::size_t processes = 0;
  std::size_t finished_processes = 0;
  std::uint64_t constructs = 0;
  std::uint64_t deferred = 0;

  [[nodiscard]] std::size_t certain() const;
};

/// Reads what plugin/check/verdicts.cpp writes, behind a '['.
Verdicts read_verdicts(std::istream& text);

std::string to_text(const Verdicts& verdicts);

}  // namespace sluice::report
