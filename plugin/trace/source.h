#pragma once

#include <string>
#include <vector>

#include "support/origin.h"
#include "trace/account_tables.h"
#include "trace/json.h"

namespace sluice::trace {

/// What the trace says of a site. It is worked out once, and lasts.
struct Source {
  Members position;         // `file`, `function` and `line`, as far as they are known.
  std::string kernel_name;  // "main:12".
  bool has_line;
  Label label;  // Of its line, or else of its construct.
};

/// Cheap, except at the first call for a site. Thread safe.
const Source& source_of(const Site& site);

/// Follows the unloading of a module, whose texts another may then get the addresses of.
void forget_sites();

/// For each label that has been given out.
std::vector<LabelText> label_texts();

}  // namespace sluice::trace
