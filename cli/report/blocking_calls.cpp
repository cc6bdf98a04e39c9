// Finds library calls on an interop stream that kept their thread from starting other work.
#include <algorithm>

#include "cli/report/findings.h"

namespace sluice::report {
namespace {

/// Enough for the interop constructs and copies between one call and the next.
constexpr std::ptrdiff_t kMostStepsAhead = 16;

/// The first device work that the thread started after the call without depending on it.
/// `foreign_after` has the foreign work that follows each interop construct.
Index independent_successor(const Run& run, Index call, Index opening,
                            std::span<const Index> foreign_after) {
  const Slice& held = run.slice(run.task(call).work[0]);
  const std::vector<Index>& steps = run.steps[run.slice(run.task(opening).creation).track];
  auto step = std::partition_point(steps.begin(), steps.end(), [&](Index at) {
    return run.slice(at).begin < held.begin + (held.duration() / 2);
  });
  const auto end = step + std::min(kMostStepsAhead, steps.end() - step);

  std::vector<Index> dependents{opening, call};
  const auto has_to_wait = [&](Index before) {
    return std::find(dependents.begin(), dependents.end(), before) != dependents.end() ||
           (run.task(before).busy > 0 && run.task(before).done > held.end);
  };
  for (; step != end; ++step) {
    const Slice& slice = run.slice(*step);
    const Index index = run.task_created_in(*step);
    if (index == kNone || (slice.kind == Kind::wait && slice.name != "interop")) return kNone;
    const Task& task = run.task(index);
    if (std::any_of(task.after.begin(), task.after.end(), has_to_wait)) {
      if (slice.kind == Kind::wait) return kNone;
      dependents.push_back(index);
    } else if (foreign_after[index] != kNone) {
      return foreign_after[index];
    } else if (slice.name == "library calls" || task.is_region) {
      return index;
    }
  }
  return kNone;
}

}  // namespace

void find_blocking_calls(const Run& run, Findings& findings) {
  if (run.trace.slow_path_reason) return;  // Its trace lacks the dependences.
  const std::size_t count = run.graph.tasks().size();
  std::vector<Index> foreign_after(count, kNone);
  for (Index task = 0; task < count; ++task) {
    if (!run.task(task).is_foreign) continue;
    for (const Index opening : run.task(task).after) foreign_after[opening] = task;
  }
  for (Index opening = 0; opening < count; ++opening) {
    const Index call = foreign_after[opening];
    if (call == kNone || run.task(opening).creation == kNone) continue;
    const Microseconds held_host = run.slice(run.task(call).work[0]).held_host;
    if (held_host == 0) continue;
    const Index next = independent_successor(run, call, opening, foreign_after);
    if (next == kNone) continue;
    const Microseconds loss = std::min({held_host, run.task_alone[call], run.task_alone[next]});
    if (loss <= 0) continue;
    Finding& finding =
        findings.at(Cause::blocking_call, run.task(call).place, run.task(next).place);
    finding.add_occurrence(loss);
    finding.highlight(run.task(call));
    finding.highlight(run.task(next));
  }
}

}  // namespace sluice::report
