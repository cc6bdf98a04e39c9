#include "cli/report/run.h"

#include <algorithm>

namespace sluice::report {
namespace {

// What writing the trace may take between two steps of a thread.
constexpr Microseconds kTracingAfterFirstStep = 500;
constexpr Microseconds kTracingAfterLaterStep = 40;

}  // namespace

Run::Run(Trace read)
    : trace(std::move(read)),
      graph(trace),
      occupancy(trace),
      task_alone(occupancy.time_alone(graph.task_of_each_slice(), graph.tasks().size())),
      steps(trace.tracks.size()),
      own_time_before(trace.slices.size()),
      // Traces of the first release begin only as the devices are chosen, and say nothing of that.
      account(trace.start_up.empty() ? trace.begin : std::min(trace.begin, 0.0)) {
  give_labels();
  fill_account();
  for (Index at = 0; at < trace.slices.size(); ++at) {
    if (slice(at).is_on_queue()) continue;
    std::vector<Index>& thread = steps[slice(at).track];
    if (!thread.empty()) {
      const Slice& last = slice(thread.back());
      const bool encloses = last.kind == Kind::create || last.kind == Kind::construct;
      if (encloses && slice(at).begin < last.end) continue;
      const Microseconds tracing =
          thread.size() == 1 ? kTracingAfterFirstStep : kTracingAfterLaterStep;
      own_time_before[at] =
          own_time_before[thread.back()] + std::max(0.0, slice(at).begin - last.end - tracing);
    }
    thread.push_back(at);
  }
}

std::vector<Microseconds> Run::time_alone(std::span<const Index> group_of_task,
                                          std::size_t groups) const {
  std::vector<Index> group_of_slice(trace.slices.size(), kNone);
  for (Index at = 0; at < group_of_slice.size(); ++at) {
    if (graph.task_of(at) != kNone) group_of_slice[at] = group_of_task[graph.task_of(at)];
  }
  return occupancy.time_alone(group_of_slice, groups);
}

}  // namespace sluice::report
