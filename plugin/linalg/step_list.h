#pragma once

#include <vector>

#include "linalg/footprint.h"
#include "linalg/step.h"

namespace sluice::linalg {

/// Steps of one queue, in the order in which they are to be issued. A small call may join one of
/// the last few batches if it is independent of that batch and of those after it. So a loop whose
/// turns each make a few calls becomes one batch for each of them. Not thread safe.
class StepList {
 public:
  void add(Step step, bool is_mergeable);
  /// False, with nothing changed, if the call may join no batch.
  [[nodiscard]] bool try_merge(const Call& call, bool needs_results);
  /// Leaves the list empty.
  std::vector<Step> take();

 private:
  static constexpr std::size_t kMostOpen = kMostCallsInTurn;

  Batch& batch_at(std::size_t step) { return std::get<Batch>(steps_[step].work); }
  /// Made only when it is first asked for, since many calls have none to merge with.
  Footprint& footprint_at(std::size_t step);
  [[nodiscard]] std::optional<std::size_t> step_to_join(const Call& call, const Uses& uses,
                                                        bool needs_results);

  std::vector<Step> steps_;
  std::size_t open_ = 0;  // How many of the last steps are batches that a call may join.
  // By the index of the step, modulo kMostOpen. Empty until a call may be merged, since they would
  // be half the size of a task.
  std::vector<Footprint> footprints_;
};

}  // namespace sluice::linalg
