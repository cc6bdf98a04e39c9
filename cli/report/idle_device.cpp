// Finds what kept the host from giving the devices work: its own, or the cost of tiny regions.
#include <algorithm>

#include "cli/report/findings.h"

namespace sluice::report {
namespace {

using HostWork = trace::Account::HostWork;

constexpr Microseconds kLongestTinyRegion = 50;
constexpr std::size_t kLeastTinyRegions = 100;
/// A construct that leaves the device idle for longer does something else, such as allocating.
constexpr Microseconds kLongestLaunch = 200;
/// A loop takes 16 launches to be recognised, and a replay of fewer than 64 may be given up.
constexpr std::size_t kLeastReplayedRegions = 80;

void find_host_work(const Run& run, Findings& findings) {
  std::map<std::pair<Index, Index>, Finding*> by_lines;
  for (const auto& [lines, work] : run.account.host_work()) {
    // Setting up and writing results are in the account, but no device could help with them.
    if (work.long_gaps == 0 || lines.first == trace::kStartLabel ||
        lines.second == trace::kExitLabel)
      continue;
    Finding& finding = findings.at(Cause::host_work, lines.first, lines.second);
    finding.times = work.long_gaps;
    finding.loss = work.time_in_long_gaps;
    by_lines[lines] = &finding;
  }
  for (const std::vector<Index>& steps : run.steps) {
    for (std::size_t at = 1; at < steps.size(); ++at) {
      const auto found = by_lines.find({run.label_of[steps[at - 1]], run.label_of[steps[at]]});
      const Microseconds gap = run.slice(steps[at]).begin - run.slice(steps[at - 1]).end;
      if (found != by_lines.end() && gap >= HostWork::kLeastLongGap)
        found->second->slices.insert(found->second->slices.end(), {steps[at - 1], steps[at]});
    }
  }
}

/// Tiny regions are put together by what would mend them, since each line by itself may lose
/// little.
class TinyRegions {
 public:
  explicit TinyRegions(const Run& run) : run_(run) {}

  void follow(const std::vector<Index>& steps) {
    for (const Index step : steps) {
      const Slice& slice = run_.slice(step);
      if (slice.ahead) {
        stretch_.push_back(step);
        continue;
      }
      if (slice.kind == Kind::construct && !has_work(step)) continue;
      end_stretch(step);
      if (slice.waited == kNone) continue;
      const Reason& reason = run_.trace.reasons[slice.waited];
      // A loop that times each region runs ahead at first and then waits. It gets one finding.
      if (reason.key == "timed") {
        add({Cause::tiny_regions_not_replayed, {"call", ""}, kUnknownPlace}, step);
        continue;
      }
      const bool is_about_line = reason.key == "results" || reason.key == "large_data";
      add({Cause::tiny_regions_that_wait, reason,
           is_about_line ? run_.label_of[step] : kUnknownPlace},
          step);
    }
    end_stretch(kNone);
  }

  void finish(Findings& findings) && {
    for (auto& [key, group] : groups_) {
      auto& [finding, loss_by_line] = group;
      if (finding.times < kLeastTinyRegions) continue;
      std::tie(finding.cause, finding.reason, finding.other_place) = key;
      finding.lines = loss_by_line.size();
      finding.place = std::ranges::max_element(loss_by_line, {}, [](const auto& each) {
                        return each.second;
                      })->first;
      findings.add(std::move(finding));
    }
  }

 private:
  using Key = std::tuple<Cause, Reason, Index>;

  struct Group {
    Finding finding;
    std::map<Index, Microseconds> loss_by_line;
  };

  [[nodiscard]] bool has_work(Index step) const {
    const Index task = run_.graph.task_of(step);
    return task != kNone && !run_.task(task).work.empty();
  }

  [[nodiscard]] bool is_replayed(Index step) const {
    return has_work(step) && std::ranges::any_of(run_.task(run_.graph.task_of(step)).work,
                                                 [&](Index at) { return run_.slice(at).replayed; });
  }

  /// Constructs that ran ahead one after the other end at that step, or with their thread.
  void end_stretch(Index step) {
    const std::vector<Index> stretch = std::exchange(stretch_, {});
    if (std::ranges::any_of(stretch, [&](Index each) { return is_replayed(each); })) return;
    Key key{Cause::tiny_regions_not_replayed, {"no_pattern", ""}, kUnknownPlace};
    auto& [cause, reason, other_place] = key;
    if (run_.trace.has_no_replay) {
      reason.key = "option";
    } else if (run_.trace.events_reason) {
      reason.key = "events";
    } else if (stretch.size() < kLeastReplayedRegions && step != kNone) {
      reason.key = run_.label_of[step] != kNone ? "construct" : "call";
      if (run_.label_of[step] != kNone) other_place = run_.label_of[step];
    }
    for (const Index each : stretch) add(key, each);
  }

  void add(const Key& key, Index step) {
    if (!has_work(step)) return;
    const Task& task = run_.task(run_.graph.task_of(step));
    if (!task.is_region || task.busy >= kLongestTinyRegion) return;
    const Slice& slice = run_.slice(step);
    const Microseconds loss =
        std::min(run_.occupancy.idle_between(slice.begin, slice.end), kLongestLaunch);
    auto& [finding, loss_by_line] = groups_[key];
    finding.add_occurrence(loss);
    finding.work += task.busy;
    finding.highlight(task);
    loss_by_line[run_.label_of[step]] += loss;
  }

  const Run& run_;
  std::vector<Index> stretch_;
  std::map<Key, Group> groups_;
};

}  // namespace

void find_idle_device(const Run& run, Findings& findings) {
  find_host_work(run, findings);
  TinyRegions regions(run);
  for (const std::vector<Index>& steps : run.steps) regions.follow(steps);
  std::move(regions).finish(findings);
}

}  // namespace sluice::report
