#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/layout.h"
#include "trace/account.h"

// An account in words, for the summary at exit and for the report alike.
namespace sluice::trace {

struct LabelText {
  std::string line;  // "solver.c:12", or the name of a routine.
  std::string function = {};
};

struct AccountPart {
  const char* name;
  Microseconds time;
  std::string share;  // Those of all parts add up to 100%.
};

std::vector<AccountPart> parts_of(const Account& account);

/// The parts, the host work by its lines, and the kernels. `labels` has the text of each Label.
std::vector<Table> tables_of(const Account& account, std::span<const LabelText> labels);

/// For a run whose kernels were timed with events, for that reason.
std::string note_on_events(std::string_view reason);

}  // namespace sluice::trace
