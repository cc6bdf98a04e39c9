#include "linalg/queue.h"

#include <algorithm>

#include "support/options.h"
#include "support/thread.h"

namespace sluice::linalg {
namespace {

class ForeignWork final : public Task {
 public:
  explicit ForeignWork(Mark end) {
    Outcome outcome;
    outcome.mark = end;
    outcome.follows_foreign_work = true;
    static_cast<void>(publish(outcome));
  }

  [[nodiscard]] bool runs_on_host() const override { return false; }
};

bool is_released(const std::shared_ptr<Task>& task) {
  return task->stage() != Task::Stage::blocked;
}

void add_new(Queue::Tasks& to, const Queue::Tasks& tasks) {
  for (const auto& task : tasks) {
    if (std::ranges::find(to, task) == to.end()) to.push_back(task);
  }
}

void help_with(const Queue::Tasks& tasks) {
  for (const auto& task : tasks) {
    if (auto* const run = dynamic_cast<Run*>(task.get())) run->help();
  }
}

}  // namespace

void Queue::prepare_for_routines() {
  const Provider& provider = issuer_->load_provider();
  const std::lock_guard lock(mutex_);
  provider_ = &provider;
}

void Queue::add(Call&& call) {
  Lock lock(mutex_);
  const bool touches_host = places_.locate(call);
  const bool is_mergeable =
      call.form.is_small && options().batching && !options().sync && provider_->can_merge(call);
  has_host_results_ |= call.form.result_place == ResultPlace::host;
  stats::add(stats::Counter::queue_calls);
  ++calls_;
  if (is_mergeable && !unissued_.empty() && unissued_.back()->try_merge(call, touches_host)) return;
  append({.work = Batch{call, {}}, .number = calls_, .needs_results = touches_host}, is_mergeable);
  wait_for_room(std::move(lock));
}

void Queue::add(const Copy& copy) {
  stats::add(stats::Counter::queue_calls);
  Lock lock(mutex_);
  append({.work = copy, .number = ++calls_, .needs_results = places_.touches_host(copy)});
  wait_for_room(std::move(lock));
}

void Queue::add(Function function) {
  stats::add(stats::Counter::queue_calls);
  Lock lock(mutex_);
  append({.work = std::move(function), .number = ++calls_, .needs_results = true});
  wait_for_room(std::move(lock));
}

void Queue::follow(const std::shared_ptr<Task>& task) {
  const std::lock_guard lock(mutex_);
  add_to_tail({task}, {task});
}

void Queue::follow(Mark mark) { follow(std::make_shared<ForeignWork>(mark)); }

void Queue::follow(Queue& other) {
  Lock lock(other.mutex_);
  other.close_for_other_work();
  const Tasks tasks = other.tail_;
  const Tasks blockers = other.blockers_;
  lock.unlock();
  lock = Lock(mutex_);
  add_to_tail(tasks, blockers);
}

Queue::Tasks Queue::insert(const std::shared_ptr<Task>& task) {
  const std::lock_guard lock(mutex_);
  close_for_other_work();
  for (const auto& earlier : std::exchange(tail_, {task})) task->follow(earlier);
  return std::exchange(blockers_, {task});
}

Queue::Tasks Queue::blockers() {
  const std::lock_guard lock(mutex_);
  std::erase_if(blockers_, is_released);
  return blockers_;
}

MarkSet Queue::wait_until_issued() {
  Lock lock(mutex_);
  close_for_other_work();
  const Tasks tasks = tail_;
  lock.unlock();
  help_with(tasks);
  MarkSet marks;
  for (const auto& task : tasks) {
    task->wait_until_enqueued();
    marks.add(task->outcome().mark);
  }
  return marks;
}

void Queue::wait() {
  Lock lock(mutex_);
  close();
  const Tasks tasks = tail_;
  const std::uint64_t last_call = calls_;
  lock.unlock();
  help_with(tasks);
  for (const auto& task : tasks) task->wait_until_complete();
  issuer_->ledger().settle(last_call);
  lock.lock();
  if (calls_ == last_call) has_host_results_ = false;
}

void Queue::append(Step step, bool is_mergeable) {
  if (!unissued_.empty() && unissued_.back()->try_add(step, is_mergeable)) return;
  while (!unissued_.empty() && unissued_.front()->stage() == Task::Stage::enqueued)
    unissued_.pop_front();
  const bool here = !is_mergeable && may_issue_here(step);
  const auto run = std::make_shared<Run>(issuer_, std::move(step), is_mergeable);
  for (const auto& earlier : std::exchange(tail_, {run})) run->follow(earlier);
  unissued_.push_back(run);
  // There is no way back for a task that others may already follow.
  or_fatal([&] { here ? run->run_at_once() : run->release_behind_predecessors(); });
}

// Waking a worker takes longer than a short call. On an idle stream nothing can hold such a call
// up, except that the first of its kind loads code and allocates memory.
bool Queue::may_issue_here(const Step& step) {
  constexpr std::size_t kMostFamiliar = 16;
  const auto* const batch = std::get_if<Batch>(&step.work);
  if (batch == nullptr || options().sync || !std::ranges::all_of(tail_, &Task::known_complete) ||
      !provider_->returns_at_once(*batch)) {
    return false;
  }
  const std::pair kind(batch->form, batch->size());
  if (std::ranges::find(familiar_, kind) != familiar_.end()) return true;
  if (familiar_.size() == kMostFamiliar) familiar_.pop_front();
  familiar_.push_back(kind);
  return false;
}

// Such work waits for the stream, and not for a thread to read the ledger.
void Queue::close_for_other_work() {
  if (std::exchange(has_host_results_, false))
    append({.work = {}, .number = calls_ + 1, .needs_results = true});
  close();
}

void Queue::close() {
  if (!unissued_.empty()) unissued_.back()->seal();
  std::erase_if(blockers_, is_released);
  places_.forget();
}

void Queue::add_to_tail(const Tasks& tasks, const Tasks& blockers) {
  close();
  std::erase_if(tail_, [](const auto& task) { return task->known_complete(); });
  add_new(tail_, tasks);
  add_new(blockers_, blockers);
}

void Queue::wait_for_room(Lock lock) {
  const std::shared_ptr<Run> oldest = unissued_.front();
  if (calls_ - oldest->first_call() < most_pending_calls() ||
      oldest->stage() != Task::Stage::released || on_runtime_thread()) {
    return;
  }
  lock.unlock();
  stats::add(stats::Counter::waits_for_room);
  oldest->wait_until_enqueued();
}

}  // namespace sluice::linalg
