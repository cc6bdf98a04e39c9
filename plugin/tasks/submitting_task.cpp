#include "tasks/submitting_task.h"

namespace sluice {

Submission& SubmittingTask::begin(Device& device) {
  Submission& submission =
      submission_.emplace(device, Submission::Mode::deferred, inherit_stream(device));
  if (const void* join = only_waiter()) submission.stream()->set_audience(join);
  for (const auto& predecessor : predecessors()) {
    const Outcome& before = predecessor->outcome();
    if (before.follows_foreign_work && !before.mark.known_reached()) {
      follows_foreign_work_ = true;
      submission.wait_for_host_writer(before.mark);
    } else {
      submission.stream()->wait_for(before.mark);
    }
  }
  return submission;
}

Task::Outcome SubmittingTask::finish() {
  if (!submission_) return {};
  Outcome outcome{.mark = submission_->finish(),
                  .writes_host = submission_->writes_host(),
                  .follows_foreign_work = follows_foreign_work_,
                  .device = &submission_->device(),
                  .stream = submission_->stream()};
  submission_.reset();
  return outcome;
}

}  // namespace sluice
