#pragma once

#include <ostream>
#include <span>

#include "cli/report/summary.h"

namespace sluice::report {

/// Writes one page that needs no other file. Its scripts, in page/, build it from embedded data.
void write_html(std::ostream& out, const Run& run, std::span<const Finding> findings,
                const Summary& summary);

}  // namespace sluice::report
