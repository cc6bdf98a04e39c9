#include "tasks/task.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "support/fork.h"
#include "support/stats.h"

namespace sluice {

void Task::follow(const std::shared_ptr<Task>& predecessor) {
  if (predecessor.get() == this) return;
  assert(stage() == Stage::blocked);
  if (node_ && predecessor->node_) node_->follow(*predecessor->node_);
  if (checked_ && predecessor->checked_) checked_->follow(predecessor->checked_);
  if (predecessor->known_complete()) return;
  if (predecessor->stage() == Stage::blocked) {
    behind_host_task_ = true;
    needs_event_ |= predecessor->needs_event_;
    const std::lock_guard lock(mutex_);
    if (!runs_on_host()) blockers_.push_back(predecessor);
  }
  if (predecessor->runs_on_host()) return;
  if (predecessors_.empty() || predecessors_.back() != predecessor) {
    predecessors_.push_back(predecessor);
  }
}

bool Task::waits_for_host_task() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(blockers_, [](const auto& task) {
    return task->runs_on_host() && task->stage() == Stage::blocked;
  });
}

std::shared_ptr<Task> Task::any_blocker() {
  const std::lock_guard lock(mutex_);
  while (!blockers_.empty() && blockers_.back()->stage() != Stage::blocked) blockers_.pop_back();
  return blockers_.empty() ? nullptr : blockers_.back();
}

void Task::wait_until_enqueued() {
  if (stage() == Stage::enqueued) return;
  require_parent_to_wait();
  stats::add(stats::Counter::host_waits);
  std::unique_lock lock(mutex_);
  was_enqueued_.wait(lock, [this] { return stage() == Stage::enqueued; });
}

void Task::wait_until_complete() {
  wait_until_enqueued();
  outcome_.mark.wait();
}

void Task::wait_for_predecessors() {
  for (const auto& predecessor : predecessors_) predecessor->wait_until_complete();
  predecessors_.clear();
}

std::vector<std::shared_ptr<DeviceTask>> Task::publish(Outcome outcome, bool may_have_waiters) {
  predecessors_.clear();
  assert(stage() != Stage::enqueued);
  outcome_ = std::move(outcome);
  if (!may_have_waiters) {
    assert(waiters_.empty());
    stage_.store(Stage::enqueued, std::memory_order_release);
    return {};
  }
  const std::lock_guard lock(mutex_);
  stage_.store(Stage::enqueued, std::memory_order_release);
  was_enqueued_.notify_all();
  return std::move(waiters_);
}

std::vector<std::shared_ptr<DeviceTask>> Task::publish_release() {
  const std::lock_guard lock(mutex_);
  set_released();
  return std::exchange(waiters_, {});
}

bool Task::notify_at(Stage stage, const std::shared_ptr<DeviceTask>& waiter) {
  if (this->stage() >= stage) return false;
  const std::lock_guard lock(mutex_);
  if (this->stage() >= stage) return false;
  waiters_.push_back(waiter);
  return true;
}

std::shared_ptr<Stream> Task::hand_over_stream(const Device& device) {
  if (outcome_.device != &device || stream_taken_.exchange(true, std::memory_order_relaxed)) {
    return nullptr;
  }
  return outcome_.stream.lock();
}

}  // namespace sluice
