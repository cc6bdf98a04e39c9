#pragma once

#include <vector>

#include "cli/report/graph.h"

namespace sluice::report {

/// The order that threads give to their tasks by waiting, on top of the dependences.
struct ThreadOrder {
  /// Of each task, and then of further nodes that stand for the ends of waits.
  std::vector<std::vector<Index>> predecessors;
  std::vector<Wait> waits;
};

/// A trace does not say which tasks a join covers. It is taken to cover those of its thread that
/// had finished when it ended, and a barrier those of all threads.
ThreadOrder follow_threads(const Trace& trace, const Graph& graph);

}  // namespace sluice::report
