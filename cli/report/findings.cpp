#include "cli/report/findings.h"

#include <functional>

namespace sluice::report {

Finding& Findings::at(Cause cause, Index place, Index other_place, bool precedes_place) {
  Finding& finding = by_line_[{cause, place, other_place, precedes_place}];
  finding.cause = cause;
  finding.place = place;
  finding.other_place = other_place;
  finding.precedes_place = precedes_place;
  return finding;
}

std::vector<Finding> Findings::ranked(Microseconds least_loss) && {
  std::multimap<Microseconds, Finding*, std::greater<>> by_loss;
  for (auto& [line, finding] : by_line_) complete_.push_back(std::move(finding));
  for (Finding& finding : complete_) {
    const bool matters = finding.loss > 0 && finding.loss >= least_loss;
    if (matters || finding.cause == Cause::slow_path) by_loss.emplace(finding.loss, &finding);
  }
  std::vector<Finding> kept;
  kept.reserve(by_loss.size());
  for (const auto& [loss, finding] : by_loss) kept.push_back(std::move(*finding));
  return kept;
}

std::vector<Finding> find_causes(const Run& run, std::span<const Queueing> queueing,
                                 Microseconds least_loss) {
  Findings findings;
  find_needless_order(run, findings);
  find_blocking_calls(run, findings);
  find_costly_copies(run, findings);
  find_idle_device(run, findings);
  find_slow_kernels(run, findings);
  find_runtime_limits(run, queueing, findings);
  return std::move(findings).ranked(least_loss);
}

}  // namespace sluice::report
