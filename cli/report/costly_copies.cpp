// Finds data that travels again and again: needlessly, or else the slow way.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "cli/report/findings.h"

namespace sluice::report {
namespace {

constexpr std::uint64_t kLeastRemappedBytes = 1024;  // Less is parameters or results.
constexpr std::size_t kLeastIdleRepeats = 2;
constexpr double kFastestHostBytesPerMicrosecond = 50e3;

constexpr std::uint64_t kMostSmallBytes = std::uint64_t{256} << 10;
constexpr std::size_t kCopiesThatPinningCosts = 2;
constexpr std::size_t kLeastCopiesWorthPinning = 4;
constexpr double kShareThatPinningSaves = 1 - (14.2 / 33.9);  // Measured on an H100.

/// One item of one transfer.
struct Copy {
  Index slice;
  Index task;
  const Item* item;
};

/// Tells whether the host can have written or read some data between two constructs.
class HostActivity {
 public:
  explicit HostActivity(const Run& run) : run_(run) {
    for (const Slice& slice : run.trace.slices) {
      if (slice.kind == Kind::host) host_task_begins_.push_back(slice.begin);
    }
  }

  [[nodiscard]] bool was_idle_between(const Copy& earlier, const Copy& later) const {
    const Index first = run_.task(earlier.task).creation;
    const Index second = run_.task(later.task).creation;
    if (run_.slice(first).track != run_.slice(second).track) return false;
    const auto host_task = std::lower_bound(host_task_begins_.begin(), host_task_begins_.end(),
                                            run_.slice(earlier.slice).begin);
    if (host_task != host_task_begins_.end() && *host_task <= run_.slice(later.slice).begin) {
      return false;
    }
    return run_.own_time_between(first, second) <
           static_cast<double>(later.item->bytes) / kFastestHostBytesPerMicrosecond;
  }

 private:
  const Run& run_;
  std::vector<Microseconds> host_task_begins_;
};

/// Charges findings with the time for which their copies were all that a device did.
class CopyAccount {
 public:
  explicit CopyAccount(const Run& run)
      : run_(run), line_of_slice_(run.trace.slices.size(), kNone) {}

  void charge(Finding& finding, const Copy& copy) {
    const auto [entry, is_new] = line_of_finding_.try_emplace(&finding, lines_.size());
    if (is_new) lines_.push_back({&finding, 0, {}});
    Line& line = lines_[entry->second];
    finding.bytes += static_cast<double>(copy.item->bytes);
    ++finding.times;
    const std::string_view variable = copy.item->variable;
    if (!variable.empty() && line.variables.insert(variable).second) {
      finding.variables.push_back(variable);
    }
    if (line_of_slice_[copy.slice] != kNone) return;
    line.transferred += static_cast<double>(run_.slice(copy.slice).bytes);
    finding.slices.push_back(copy.slice);
    line_of_slice_[copy.slice] = entry->second;
  }

  void settle(double avoidable_share) {
    for (const Task& task : run_.graph.tasks()) charge_continuations(task);
    const std::vector<Microseconds> alone =
        run_.occupancy.time_alone(line_of_slice_, lines_.size());
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      Finding& finding = *lines_[at].finding;
      // Other items may have travelled along.
      const double share = finding.bytes / std::max(finding.bytes, lines_[at].transferred);
      finding.loss = alone[at] * share * avoidable_share;
    }
  }

 private:
  struct Line {
    Finding* finding;
    double transferred;
    std::set<std::string_view> variables;
  };

  void charge_continuations(const Task& task) {
    Index line = kNone;
    for (const Index at : task.work) {
      if (!run_.slice(at).continued) {
        line = line_of_slice_[at];
      } else if (line != kNone) {
        line_of_slice_[at] = line;
        lines_[line].finding->slices.push_back(at);
      }
    }
  }

  const Run& run_;
  std::vector<Index> line_of_slice_;
  std::vector<Line> lines_;
  std::unordered_map<const Finding*, Index> line_of_finding_;
};

/// The copies of known tasks and addresses, in order of time.
std::vector<Copy> list_copies(const Run& run) {
  std::vector<Copy> copies;
  for (Index at = 0; at < run.trace.slices.size(); ++at) {
    const Slice& slice = run.slice(at);
    const Index task = run.graph.task_of(at);
    if (slice.kind != Kind::transfer || slice.continued || task == kNone) continue;
    if (run.task(task).creation == kNone) continue;
    for (const Item& item : run.trace.items(slice)) {
      if (item.address != 0 && item.bytes >= kLeastRemappedBytes)
        copies.push_back({at, task, &item});
    }
  }
  return copies;
}

/// Returns which of the copies its remedy would do away with.
std::vector<bool> find_remapping(const Run& run, std::span<const Copy> copies, Findings& findings) {
  struct Series {
    std::vector<std::size_t> copies;
    std::vector<std::size_t> idle_repeats;
  };
  const HostActivity host(run);
  std::map<std::tuple<Index, Index, Direction, std::uint64_t>, Series> all_series;
  for (std::size_t at = 0; at < copies.size(); ++at) {
    const Copy& copy = copies[at];
    if (!copy.item->mapped) continue;
    const Slice& slice = run.slice(copy.slice);
    Series& series = all_series[{run.task(copy.task).place, run.trace.device_of(slice),
                                 slice.direction, copy.item->address}];
    if (!series.copies.empty() && host.was_idle_between(copies[series.copies.back()], copy)) {
      series.idle_repeats.push_back(at);
    }
    series.copies.push_back(at);
  }

  std::vector<bool> is_needless(copies.size());
  CopyAccount account(run);
  for (const auto& [key, series] : all_series) {
    if (series.idle_repeats.size() < kLeastIdleRepeats) continue;
    Finding& finding = findings.at(Cause::mapped_again, std::get<0>(key));
    for (const std::size_t at : series.idle_repeats) account.charge(finding, copies[at]);
    for (const std::size_t at : series.copies) is_needless[at] = true;
  }
  account.settle(1);
  return is_needless;
}

/// The line of a task, or for a routine, which has none, that of the thread's next construct.
class NearestPlaces {
 public:
  explicit NearestPlaces(const Run& run) : next_(run.trace.slices.size(), kUnknownPlace) {
    for (const std::vector<Index>& steps : run.steps) {
      for (std::size_t at = steps.size(); at-- > 1;) {
        const Index place = run.slice(steps[at]).place;
        next_[steps[at - 1]] = place != kUnknownPlace ? place : next_[steps[at]];
      }
    }
  }

  Finding& finding_for(Cause cause, const Task& task, Findings& findings) const {
    const bool borrows = task.place == kUnknownPlace && next_[task.creation] != kUnknownPlace;
    return findings.at(cause, borrows ? next_[task.creation] : task.place, kUnknownPlace, borrows);
  }

 private:
  std::vector<Index> next_;
};

}  // namespace

void find_costly_copies(const Run& run, Findings& findings) {
  const std::vector<Copy> copies = list_copies(run);
  const std::vector<bool> is_needless = find_remapping(run, copies, findings);

  std::vector<Copy> staged;
  std::unordered_map<std::uint64_t, std::size_t> times_staged;
  for (std::size_t at = 0; at < copies.size(); ++at) {
    const Copy& copy = copies[at];
    if (is_needless[at] || !run.slice(copy.slice).staged) continue;
    if (copy.item->bytes <= kMostSmallBytes) continue;
    staged.push_back(copy);
    ++times_staged[copy.item->address];
  }

  const NearestPlaces places(run);
  std::unordered_map<std::uint64_t, std::size_t> times_so_far;
  CopyAccount account(run);
  for (const Copy& copy : staged) {
    if (times_staged[copy.item->address] < kLeastCopiesWorthPinning) continue;
    if (++times_so_far[copy.item->address] <= kCopiesThatPinningCosts) continue;
    account.charge(places.finding_for(Cause::pageable_memory, run.task(copy.task), findings), copy);
  }
  account.settle(kShareThatPinningSaves);
}

}  // namespace sluice::report
