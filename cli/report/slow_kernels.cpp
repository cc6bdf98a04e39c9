// Finds kernels that take longer on a GPU than they need to.
#include <algorithm>

#include "cli/report/findings.h"

namespace sluice::report {
namespace {

using trace::LaunchFacts;

// What a sum over 2^26 doubles gained on an H200, when a team no longer reduced after each chunk.
constexpr double kMostReductionGain = 0.63;
constexpr Microseconds kReductionGainEachIteration = 7.7e-6;

/// With this share of the threads that it could have, a kernel is taken to fill the GPU.
constexpr double kEnoughThreads = 0.25;
/// No kernel gets much shorter than this.
constexpr Microseconds kShortKernel = 20;

Microseconds gain_from_library(const LaunchFacts& launch, Microseconds time) {
  if (launch.reduction != LaunchFacts::Reduction::llvm) return 0;
  return std::min(kMostReductionGain * time,
                  static_cast<double>(launch.iterations) * kReductionGainEachIteration);
}

Microseconds gain_from_threads(const LaunchFacts& launch, Microseconds time) {
  const double enough = kEnoughThreads * launch.resident_threads;
  if (launch.all_threads() >= enough) return 0;
  return std::max(0.0, time - std::max(kShortKernel, time * launch.all_threads() / enough));
}

void find(const Run& run, Cause cause, Microseconds (*gain_of)(const LaunchFacts&, Microseconds),
          Findings& findings) {
  std::map<Index, Microseconds> longest;  // By line.
  std::vector<Index> line_of_slice(run.trace.slices.size(), kNone);
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Slice& slice = run.slice(at);
    if (slice.kind != Kind::kernel || slice.launch == kNone) continue;
    const LaunchFacts& launch = run.trace.launches[slice.launch];
    const Microseconds gain = gain_of(launch, slice.duration());
    if (gain <= 0) continue;
    const Index line = line_of_slice[at] = run.label_of[at];
    Finding& finding = findings.at(cause, line);
    finding.add_occurrence(gain);
    finding.work += slice.duration();
    finding.slices.push_back(at);
    if (slice.duration() <= longest[line]) continue;
    longest[line] = slice.duration();
    finding.launch = launch;
  }
  if (longest.empty()) return;
  // Kernels that run side by side fill the device together, and a gain in one is not seen.
  const std::vector<Microseconds> alone =
      run.occupancy.time_alone(line_of_slice, run.labels.size());
  for (const auto& [line, time] : longest) {
    Finding& finding = findings.at(cause, line);
    finding.loss = std::max(0.0, alone[line] - (finding.work - finding.loss));
  }
}

}  // namespace

void find_slow_kernels(const Run& run, Findings& findings) {
  find(run, Cause::slow_reduction, gain_from_library, findings);
  find(run, Cause::few_threads, gain_from_threads, findings);
}

}  // namespace sluice::report
