#include "interop/interop_task.h"

#include "support/options.h"

namespace sluice {

InteropTask::InteropTask(std::shared_ptr<InteropObject> object) : object_(std::move(object)) {
  if (const std::shared_ptr<Task> opener = object_->gate_opener()) follow(opener);
}

bool InteropTask::try_close_gate(backend::GateNeed need) {
  gate_ = object_->try_close_gate(shared_from_this(), need);
  return gate_.has_value();
}

void InteropTask::stay_off_stream() {
  is_off_stream_ = true;
  object_->put_off_stream(shared_from_this());
}

Task::Outcome InteropTask::run(Kind /*kind*/) {
  if (checked()) checked()->meet_foreign_work();
  Outcome outcome;
  if (is_off_stream_) {
    object_.reset();
    return outcome;
  }
  outcome.follows_foreign_work = true;
  if (gate_) {
    object_->open_gate();
    outcome.mark = *gate_;
  } else {
    MarkSet marks;
    for (const auto& predecessor : predecessors()) {
      const Outcome& before = predecessor->outcome();
      marks.add(before.mark);
      if (before.writes_host && !before.mark.reached()) outcome.writes_host = true;
    }
    outcome.mark = object_->order_after(marks, node());
    if (options().sync) outcome.mark.wait();
    // Passed on, so that regions and library calls in turn occupy two streams and no more.
    outcome.device = &object_->device();
    outcome.stream = inherit_stream(object_->device());
  }
  // After a destroy, this is what keeps the stream and the handles from their next borrower.
  outcome.mark.queue->keep(outcome.mark.count, std::move(object_));
  return outcome;
}

void enqueue_host_function(InteropObject& object, std::function<void()> function) {
  if (!object.has_work_off_stream()) {
    object.call(std::move(function));
    return;
  }
  const auto task = std::make_shared<CallbackTask>(InteropObject::Callbacks{std::move(function)});
  object.put_off_stream(task);
  task->release_behind_predecessors();
}

}  // namespace sluice
