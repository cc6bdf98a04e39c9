#include "linalg/call_queue.h"

#include <algorithm>

#include "support/options.h"
#include "support/thread.h"
#include "trace/scopes.h"

namespace sluice::linalg {

void CallQueue::prepare_for_routines() {
  const Provider& provider = issuer_->load_provider();
  const std::lock_guard lock(mutex_);
  provider_ = &provider;
}

void CallQueue::add(const Request& request, std::span<const Word> words) {
  Lock lock(mutex_);
  Call& call = recent_calls_.read(request, words);
  const bool touches_host = locator_.locate(call);
  const bool is_mergeable =
      call.form.is_small && options().batching && !options().sync && provider_->can_merge(call);
  has_host_results_ |= call.form.result_memory == ResultMemory::host;
  stats::add(stats::Counter::queue_calls);
  call.first.call = ++calls_;
  if (is_mergeable && !unissued_.empty() && unissued_.back()->try_merge(call, touches_host)) return;
  append({.work = Batch{call, {}}, .number = calls_, .needs_results = touches_host}, is_mergeable);
  wait_for_room(std::move(lock));
}

void CallQueue::add(const Copy& copy) {
  stats::add(stats::Counter::queue_calls);
  Lock lock(mutex_);
  append({.work = copy, .number = ++calls_, .needs_results = locator_.touches_host(copy)});
  wait_for_room(std::move(lock));
}

void CallQueue::add(Function function) {
  stats::add(stats::Counter::queue_calls);
  Lock lock(mutex_);
  append({.work = std::move(function), .number = ++calls_, .needs_results = true});
  wait_for_room(std::move(lock));
}

SyncPoint CallQueue::end(const TimedEvent& timed_event) {
  Lock lock(mutex_);
  if (timed_event) append({.work = timed_event, .number = calls_ + 1});
  close_for_other_work();
  SyncPoint point = end_;
  if (timed_event) wait_for_room(std::move(lock));
  return point;
}

void CallQueue::follow(const SyncPoint& point) {
  const std::lock_guard lock(mutex_);
  close();
  end_.include(point);
}

Tasks CallQueue::insert(const std::shared_ptr<Task>& task) {
  const std::lock_guard lock(mutex_);
  close_for_other_work();
  SyncPoint earlier = std::exchange(end_, {.tasks = {task}, .blockers = {task}});
  for (const auto& predecessor : earlier.tasks) task->follow(predecessor);
  return std::move(earlier.blockers);
}

Tasks CallQueue::blockers() {
  const std::lock_guard lock(mutex_);
  end_.drop_released_blockers();
  return end_.blockers;
}

void CallQueue::wait() {
  Lock lock(mutex_);
  close();
  const SyncPoint awaited = end_;
  const std::uint64_t last_call = calls_;
  lock.unlock();
  awaited.wait();
  issuer_->results().settle(last_call);
  lock.lock();
  if (calls_ == last_call) has_host_results_ = false;
}

void CallQueue::append(Step step, bool is_mergeable) {
  if (!unissued_.empty() && unissued_.back()->try_add(step, is_mergeable)) return;
  while (!unissued_.empty() && unissued_.front()->stage() == Task::Stage::enqueued)
    unissued_.pop_front();
  const bool here = !is_mergeable && may_issue_here(step);
  const auto task = std::make_shared<CallTask>(issuer_, std::move(step), is_mergeable);
  {
    const trace::TaskScope traced(trace::TaskScope::Phase::creation, {CallTask::kName},
                                  task->node());
    for (const auto& earlier : std::exchange(end_.tasks, {task})) task->follow(earlier);
  }
  unissued_.push_back(task);
  // There is no way back for a task that others may already follow.
  or_fatal([&] { here ? task->run_at_once() : task->release_behind_predecessors(); });
}

// Waking a worker takes longer than a short call. On an idle stream such a call cannot block,
// except that the first of its kind loads code and allocates memory.
bool CallQueue::may_issue_here(const Step& step) {
  constexpr std::size_t kMostFamiliar = 16;
  const auto* const batch = std::get_if<Batch>(&step.work);
  if (batch == nullptr || options().sync ||
      !std::ranges::all_of(end_.tasks, &Task::known_complete) ||
      !provider_->returns_at_once(*batch)) {
    return false;
  }
  const std::pair kind(batch->form, batch->size());
  if (std::ranges::find(familiar_, kind) != familiar_.end()) return true;
  if (familiar_.size() == kMostFamiliar) familiar_.pop_front();
  familiar_.push_back(kind);
  return false;
}

// Work outside the queue waits for the stream, and not for a thread to deliver the pending results.
void CallQueue::close_for_other_work() {
  if (std::exchange(has_host_results_, false))
    append({.work = {}, .number = calls_ + 1, .needs_results = true});
  close();
}

void CallQueue::close() {
  if (!unissued_.empty()) unissued_.back()->seal();
  end_.drop_released_blockers();
  locator_.forget();
}

void CallQueue::wait_for_room(Lock lock) {
  const std::shared_ptr<CallTask> oldest = unissued_.front();
  const std::size_t pending =
      std::max<std::size_t>(calls_ + 1 - oldest->first_call(), unissued_.size());
  if (pending <= most_pending_calls() || oldest->stage() != Task::Stage::released ||
      on_runtime_thread())
    return;
  lock.unlock();
  stats::add(stats::Counter::waits_for_room);
  oldest->wait_until_enqueued();
}

}  // namespace sluice::linalg
