#pragma once

#include <optional>

#include "device/submission.h"
#include "tasks/device_task.h"

namespace sluice {

/// A task whose work is one deferred submission.
class SubmittingTask : public DeviceTask {
 public:
  /// A submission that follows the task's predecessors. For `run` to call, at most once.
  Submission& begin(Device& device);

 protected:
  [[nodiscard]] bool has_begun() const { return submission_.has_value(); }
  /// Ends the submission, if there is one.
  Outcome finish();

 private:
  std::optional<Submission> submission_;
  bool follows_foreign_work_ = false;
};

}  // namespace sluice
