#include "tasks/submitting_task.h"

#include <cassert>

namespace sluice {

Submission& SubmittingTask::begin(Device& device, const char* kernel) {
  assert(!has_begun());
  replay_ = replay() != nullptr && replay()->try_take() ? replay() : nullptr;
  std::shared_ptr<Stream> stream =
      replay_ != nullptr ? replay_->begin(device.replays(), order(), kernel) : nullptr;
  Submission& submission = submission_.emplace(device, Submission::kDeferred,
                                               stream ? std::move(stream) : inherit_stream(device));
  if (replay_ != nullptr) submission.offer_launches_to(*replay_);
  if (const void* join = only_waiter()) submission.stream()->set_waiter_group(join);
  for (const auto& predecessor : predecessors()) {
    const Outcome& before = predecessor->outcome();
    if (before.follows_foreign_work && !before.mark.known_reached()) {
      follows_foreign_work_ = true;
      submission.wait_for_host_writer(before.mark);
    } else if (replay_ != nullptr && replay_->implies(predecessor->order())) {
      submission.wait_unless_buffered(before.mark);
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
                  .stream = {}};
  const bool replay_goes_on = replay_ != nullptr && replay_->end(submission_->only_launched());
  if (!replay_goes_on) outcome.stream = submission_->stream();
  submission_.reset();
  return outcome;
}

}  // namespace sluice
