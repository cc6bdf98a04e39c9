#pragma once

#include <ostream>
#include <string>

namespace sluice::report {

struct Request {
  std::string trace_file;
  std::string html_file;        // Empty for no page.
  double min_loss_percent = 2;  // Of the run. Findings that cost less are left out.
};

/// Prints where a traced program's time went, and the causes of lost time.
/// Throws an `Error` if the trace cannot be used, or the page cannot be written.
void report(const Request& request, std::ostream& out);

}  // namespace sluice::report
