#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "cli/report/run.h"

// docs/report.md gives the evidence that each cause needs.
namespace sluice::report {

enum class Cause : std::uint8_t {
  needless_dependence,
  needless_taskwait,
  needless_taskgroup,
  region_without_nowait,
  mapped_again,
  pageable_memory,
  blocking_call,
  blocking_copy,
  queues_busy,
  host_work,
  tiny_regions_that_wait,
  tiny_regions_not_replayed,
  slow_reduction,
  few_threads,
  slow_path,
};

/// All the time that one cause lost at one line, or between one pair. Lines are a Run's labels.
struct Finding {
  Cause cause = Cause::slow_path;
  Index place = kUnknownPlace;
  Index other_place = kUnknownPlace;  // Of the work that was held up, or that held it up.
  bool precedes_place = false;        // It has no line, so `place` is that of what follows it.
  std::size_t times = 0;
  Microseconds loss = 0;
  double bytes = 0;
  Index device = kNone;
  Reason reason = {};              // For tiny regions.
  std::size_t lines = 1;           // If there are more, `place` lost the most.
  Microseconds work = 0;           // The time of the kernels that it is about.
  trace::LaunchFacts launch = {};  // Of the longest of those.
  std::vector<std::string_view> variables;
  std::vector<Index> slices;

  void add_occurrence(Microseconds lost) {
    ++times;
    loss += lost;
  }
  void highlight(const Task& task) {
    slices.insert(slices.end(), task.work.begin(), task.work.end());
  }
};

/// Gathers the occurrences of causes by line.
class Findings {
 public:
  /// References stay valid.
  Finding& at(Cause cause, Index place, Index other_place = kUnknownPlace,
              bool precedes_place = false);
  /// One that is complete, and that nothing else adds to.
  void add(Finding finding) { complete_.push_back(std::move(finding)); }

  /// The greatest loss first. Of those that lost less than `least_loss`, or nothing, only the slow
  /// path is kept, since it also hides other causes.
  std::vector<Finding> ranked(Microseconds least_loss) &&;

 private:
  std::map<std::tuple<Cause, Index, Index, bool>, Finding> by_line_;
  std::vector<Finding> complete_;
};

/// Tasks that were ready, but behind unrelated work because all of their device's queues were busy.
struct Queueing {
  std::vector<Index> tasks;
  Microseconds waited = 0;  // For how long at least one of them waited.
};

/// For each device.
std::vector<Queueing> find_queueing(const Run& run);

/// Ranked as by `Findings::ranked`.
std::vector<Finding> find_causes(const Run& run, std::span<const Queueing> queueing,
                                 Microseconds least_loss);

// Its parts, each in the file of that name.
void find_needless_order(const Run& run, Findings& findings);
void find_blocking_calls(const Run& run, Findings& findings);
void find_costly_copies(const Run& run, Findings& findings);
void find_idle_device(const Run& run, Findings& findings);
void find_slow_kernels(const Run& run, Findings& findings);
void find_runtime_limits(const Run& run, std::span<const Queueing> queueing, Findings& findings);

}  // namespace sluice::report
