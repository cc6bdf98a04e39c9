#pragma once

#include <optional>

#include "device/submission.h"
#include "tasks/device_task.h"

namespace sluice {

/// A task whose work is one deferred submission.
class SubmittingTask : public DeviceTask {
 public:
  /// A submission that follows the task's predecessors. For `run` to call, at most once.
  /// `kernel` names the one that it is going to launch, if any.
  Submission& begin(Device& device, const char* kernel = nullptr);

 protected:
  [[nodiscard]] bool has_begun() const { return submission_.has_value(); }
  /// Ends the submission, if there is one.
  Outcome finish();

 private:
  std::optional<Submission> submission_;
  Replay* replay_ = nullptr;  // Where it has begun.
  bool follows_foreign_work_ = false;
};

}  // namespace sluice
