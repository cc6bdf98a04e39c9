#pragma once

#include <span>
#include <vector>

#include "cli/report/graph.h"
#include "cli/report/occupancy.h"
#include "cli/report/trace.h"
#include "trace/account_tables.h"

namespace sluice::report {

/// A trace, and what the figures and findings need to know of it.
struct Run {
  explicit Run(Trace read);

  Trace trace;
  Graph graph;
  Occupancy occupancy;

  /// For each task, the time for which it was all that its device did.
  std::vector<Microseconds> task_alone;

  /// For each track of a thread, its slices without those inside a `create` or `construct`.
  std::vector<std::vector<Index>> steps;

  /// For each slice that is a step, the time that its thread has so far spent on work of its own.
  std::vector<Microseconds> own_time_before;

  /// The texts of the trace's places, and after those, of the constructs that have no line.
  std::vector<trace::LabelText> labels;
  /// For each slice of a thread, and each kernel, its index in `labels`, or `kNone`.
  std::vector<Index> label_of;
  trace::Account account;

  [[nodiscard]] const Slice& slice(Index at) const { return trace.slices[at]; }
  [[nodiscard]] const Task& task(Index at) const { return graph.tasks()[at]; }

  [[nodiscard]] Microseconds own_time_between(Index step, Index later_step) const {
    return own_time_before[later_step] - own_time_before[step];
  }

  /// The task that a thread met in this slice, or `kNone`.
  [[nodiscard]] Index task_created_in(Index at) const {
    const Index found = graph.task_of(at);
    return found != kNone && task(found).creation == at ? found : kNone;
  }

  /// `Occupancy::time_alone` for groups of tasks.
  [[nodiscard]] std::vector<Microseconds> time_alone(std::span<const Index> group_of_task,
                                                     std::size_t groups) const;

 private:
  // These are in run_account.cpp.
  void give_labels();
  void fill_account();
};

}  // namespace sluice::report
