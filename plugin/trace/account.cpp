#include "trace/account.h"

#include <algorithm>

namespace sluice::trace {
namespace {

// A thread's slice comes only at its end, so the latest edges wait for those that enclose them.
constexpr std::size_t kLeastKeptEdges = std::size_t{1} << 12;
constexpr std::size_t kLeastBetweenFolds = std::size_t{1} << 15;
// Beside a kernel that never ends, all later edges would be kept.
constexpr std::size_t kMostKeptEdges = std::size_t{1} << 20;

}  // namespace

void Account::add(Use use, Microseconds begin, Microseconds end, Label label) {
  if (end < begin) return;
  edges_.push_back({begin, label, use, true});
  edges_.push_back({end, label, use, false});
}

void Account::count_kernel(Label label, Microseconds time, const LaunchFacts& launch,
                           double device_threads) {
  Kernel& kernel = kernels_[label];
  if (kernel.calls++ == 0) kernel.least = kernel.most = launch;
  kernel.time += time;
  kernel.least.teams = std::min(kernel.least.teams, launch.teams);
  kernel.least.threads = std::min(kernel.least.threads, launch.threads);
  kernel.most.teams = std::max(kernel.most.teams, launch.teams);
  kernel.most.threads = std::max(kernel.most.threads, launch.threads);
  kernel.most.registers = std::max(kernel.most.registers, launch.registers);
  if (device_threads > 0) {
    kernel.occupied_time +=
        time * std::min<double>(launch.all_threads(), launch.resident_threads) / device_threads;
  }
}

void Account::fold_some(Microseconds until) {
  if (edges_.size() < next_fold_ + kLeastBetweenFolds) return;
  sort_edges();
  const auto ripe = static_cast<std::size_t>(
      std::ranges::lower_bound(edges_, until, {}, &Edge::time) - edges_.begin());
  const std::size_t kept = std::clamp(edges_.size() - ripe, kLeastKeptEdges, kMostKeptEdges);
  fold(edges_.size() - kept);
  next_fold_ = 2 * kept;
}

void Account::finish(Microseconds end) {
  sort_edges();
  fold(edges_.size());
  advance(end);
  end_gap(kExitLabel);
}

// Of two edges at one time, an end comes first: a gap lies between the end and the beginning.
void Account::sort_edges() {
  std::ranges::sort(edges_, [](const Edge& a, const Edge& b) {
    return a.time != b.time ? a.time < b.time : !a.begins && b.begins;
  });
}

void Account::fold(std::size_t edges) {
  for (const Edge& edge : std::span(edges_).first(edges)) {
    advance(edge.time);
    open_[static_cast<std::size_t>(edge.use)] += edge.begins ? 1 : -1;
    if (edge.label != kNoLabel) end_gap(edge.label);
  }
  edges_.erase(edges_.begin(), edges_.begin() + static_cast<std::ptrdiff_t>(edges));
}

void Account::advance(Microseconds time) {
  if (time <= folded_) return;
  const Microseconds length = time - std::exchange(folded_, time);
  if (goes_on(Use::kernel)) {
    totals_.kernels += length;
  } else if (goes_on(Use::copy)) {
    totals_.copies += length;
  } else if (goes_on(Use::start)) {
    totals_.start += length;
  } else if (goes_on(Use::construct) || (goes_on(Use::wait) && goes_on(Use::enqueued))) {
    totals_.launches += length;
  } else {
    totals_.host += length;
    gap_ += length;
  }
}

void Account::end_gap(Label label) {
  const Label last = std::exchange(last_label_, label);
  const Microseconds gap = std::exchange(gap_, 0);
  if (gap == 0) return;
  HostWork& work = host_work_[{last, label}];
  work.time += gap;
  ++work.gaps;
  if (gap < HostWork::kLeastLongGap) return;
  work.time_in_long_gaps += gap;
  ++work.long_gaps;
}

}  // namespace sluice::trace
