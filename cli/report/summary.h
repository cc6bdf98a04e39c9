#pragma once

#include <string>
#include <vector>

#include "cli/report/advice.h"
#include "support/layout.h"

namespace sluice::report {

/// The report in words, so that the terminal and the page say the same.
struct Summary {
  struct Figure {
    std::string name;
    std::string value;
  };

  std::string title;
  std::vector<std::string> notes;
  std::vector<trace::AccountPart> parts;
  std::vector<Table> account;  // The first has the parts.
  std::vector<Figure> figures;
  std::vector<Table> tables;
  std::vector<Advice> advice;  // For each finding.
  std::string without_findings;
};

Summary summarize(const Run& run, std::span<const Queueing> queueing,
                  std::span<const Finding> findings, double min_loss_percent);

}  // namespace sluice::report
