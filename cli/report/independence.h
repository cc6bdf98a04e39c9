#pragma once

#include <algorithm>
#include <span>

#include "cli/report/address_set.h"
#include "cli/report/run.h"

// Whether tasks could have overlapped, and what that would have saved. In doubt they could not.
namespace sluice::report {

/// Some tasks, as far as it matters for whether another could run beside them.
class TaskGroup {
 public:
  explicit TaskGroup(const Run& run) : run_(&run) {}
  TaskGroup(const Run& run, Index task) : run_(&run) { add(task); }

  void add(Index index) {
    const Task& task = run_->task(index);
    may_affect_anything_ |= task.has_unknown_data;
    if (task.has_unknown_data) return;
    data_.add(run_->trace.data(run_->slice(task.construct)));
    frees_memory_ |= task.name.ends_with("target exit data");
    for (const Index at : task.work) {
      const Slice& slice = run_->slice(at);
      if (slice.direction != Direction::from || slice.continued) continue;
      has_results_ = true;
      may_affect_anything_ |= slice.bytes < kLeastArrayBytes;
      for (const Item& item : run_->trace.items(slice)) {
        may_affect_anything_ |= item.bytes < kLeastArrayBytes;
      }
    }
  }

  [[nodiscard]] bool is_independent_of(Index index) const {
    const Task& task = run_->task(index);
    if (may_affect_anything_ || task.has_unknown_data) return false;
    // That order keeps the use of device memory down.
    if (frees_memory_ && task.name.ends_with("target enter data")) return false;
    return !data_.overlaps(run_->trace.data(run_->slice(task.construct)));
  }

  [[nodiscard]] bool is_prompt(Index step, Index next_step) const {
    return run_->own_time_between(step, next_step) <=
           (has_results_ ? kPromptlyAfterResults : kPromptly);
  }

 private:
  /// A smaller result is taken for a scalar, which the next region may get by value and unseen.
  static constexpr std::uint64_t kLeastArrayBytes = 64;

  // How soon a construct follows if the host has done nothing of note. After a copy to the host it
  // must come sooner, or the host may have been using the result.
  static constexpr Microseconds kPromptly = 1000;
  static constexpr Microseconds kPromptlyAfterResults = 50;

  const Run* run_;
  AddressSet data_;
  bool may_affect_anything_ = false;
  bool frees_memory_ = false;
  bool has_results_ = false;
};

/// Stages of work that ran in turn, and could all have run at once, in the time of the longest.
/// Adding up pairs instead would count work on x, y, x, y as four that overlap.
class Stages {
 public:
  explicit Stages(const Run& run) : tasks_(run) {}

  [[nodiscard]] const TaskGroup& tasks() const { return tasks_; }

  /// Returns the time that it would save.
  Microseconds add(std::span<const Index> stage, Microseconds time_alone) {
    for (const Index task : stage) tasks_.add(task);
    const Microseconds saved = std::min(longest_, time_alone);
    longest_ = std::max(longest_, time_alone);
    return saved;
  }
  Microseconds add(Index task, Microseconds time_alone) { return add({&task, 1}, time_alone); }

 private:
  TaskGroup tasks_;
  Microseconds longest_ = 0;
};

}  // namespace sluice::report
