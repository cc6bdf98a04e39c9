#pragma once

#include <string>

#include "cli/report/summary.h"

namespace sluice::report {

/// The report for a terminal.
std::string to_text(const Summary& summary);

}  // namespace sluice::report
