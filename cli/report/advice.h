#pragma once

#include <span>
#include <string>

#include "cli/report/findings.h"

namespace sluice::report {

/// A finding in words.
struct Advice {
  std::string title;
  std::string loss;
  std::string evidence;
  std::string remedy;
};

/// `places` has the name of each of the run's labels.
Advice advise(const Finding& finding, const Trace& trace, std::span<const std::string> places);

}  // namespace sluice::report
