#include "tasks/device_task.h"

#include <algorithm>
#include <cassert>
#include <deque>
#include <iterator>
#include <optional>

#include "support/fork.h"
#include "support/options.h"
#include "support/thread.h"
#include "support/thread_pool.h"
#include "tasks/watcher.h"

namespace sluice {
namespace {

struct HeldTasks : RollingJoin {};
/// Threads for target tasks that run on the host, and for library calls.
struct Workers : ThreadPool {
  Workers()
      : ThreadPool("sluice-worker", std::max(16U, std::thread::hardware_concurrency()),
                   stack::Use::program) {}
};
// Apart from the other workers, since the host tasks that they wait for may need those.
struct Releasers : Workers {};

constexpr std::chrono::microseconds kLongestEnqueueing{200};

thread_local bool in_awaited_task = false;

}  // namespace

void DeviceTask::release() {
  advance_all(enter_joins());
  advance(Runner::program);
}

void DeviceTask::release_at_once() {
  const auto is_held = [](const auto& task) { return task->stage() != Stage::enqueued; };
  if (std::ranges::any_of(predecessors(), is_held)) siblings_->catch_up().wait(kLongestEnqueueing);
  may_have_successors_ = false;
  release();
  wait_for_room();
}

// The parent answers for its queues, so that one thread's flood holds up no other. Held tasks count
// for the team, since each parent may make only a few.
void DeviceTask::wait_for_room() const {
  siblings_->wait_for_room_in_queue();
  (enclosing_.barrier != nullptr ? *enclosing_.barrier : *siblings_).wait_for_fewer_held();
}

void DeviceTask::release_once() {
  if (try_release()) return;
  for (const Backoff backoff; stage() == Stage::blocked;) backoff.pause();
}

void DeviceTask::release_without_libomp(const std::shared_ptr<Task>& task) {
  if (task->runs_on_host() || task->stage() != Stage::blocked) return;
  const auto blocked = std::static_pointer_cast<DeviceTask>(task);
  if (!blocked->has_releasing_worker_.test_and_set(std::memory_order_relaxed))
    immortal<Releasers>().post([blocked] { blocked->release_with_blockers(); });
}

bool DeviceTask::try_release() {
  if (!awaits_release_.exchange(false, std::memory_order_acquire)) return false;
  release();
  return true;
}

void DeviceTask::release_with_blockers() {
  Backoff backoff;
  for (Ready path{shared_from_this()}; !path.empty();) {
    DeviceTask& last = *path.back();
    const std::shared_ptr<Task> blocker = last.any_blocker();
    if (last.stage() != Stage::blocked) {
      path.pop_back();
      backoff = {};
    } else if (blocker && !blocker->runs_on_host()) {
      path.push_back(std::static_pointer_cast<DeviceTask>(blocker));
    } else if (blocker || !last.try_release()) {
      backoff.pause();
    }
  }
}

void DeviceTask::release_and_run() {
  advance_all(enter_joins());
  for (const auto& predecessor : predecessors()) predecessor->wait_until_enqueued();
  advance_all(run_and_publish(Kind::enqueues));
}

void DeviceTask::run_at_once() {
  note_held();
  release_and_run();
}

void DeviceTask::take_up() noexcept {
  if (!waits_for_worker_.exchange(false, std::memory_order_acquire)) return;
  or_fatal([this] { shared_from_this()->advance(Runner::worker); });
}

void DeviceTask::wait_for_held_tasks() { immortal<HeldTasks>().wait(); }

void DeviceTask::wait_for_held_tasks_if_safe() {
  // Under the check, a held task may be waiting for the caller's turn.
  if (!in_awaited_task && !on_runtime_thread() && !check::is_on()) wait_for_held_tasks();
}

void DeviceTask::stop_threads() {
  immortal<Releasers>().stop_threads();
  wait_for_held_tasks();
  immortal<Watcher>().stop_threads();
  immortal<Workers>().stop_threads();
}

std::shared_ptr<Stream> DeviceTask::inherit_stream(const Device& device) {
  for (const auto& predecessor : predecessors()) {
    std::shared_ptr<Stream> stream = predecessor->hand_over_stream(device);
    if (!stream) continue;
    // Whoever else knows the predecessor may wait for it later. In a plain chain nobody does, which
    // saves an event per task. The count is only a hint: an error makes some wait longer.
    if (predecessor.use_count() > 1) stream->tail().protect();
    return stream;
  }
  return nullptr;
}

// A loop, not recursion: one task can set off a chain of millions.
void DeviceTask::advance(Runner runner) {
  Ready woken = step(runner);
  if (woken.empty()) return;
  std::deque<std::shared_ptr<DeviceTask>> pending;
  for (std::shared_ptr<DeviceTask> task;;) {
    for (auto& waiter : woken) {
      if (waiter->siblings_) waiter->siblings_->catch_up().note_woken();
      pending.push_back(std::move(waiter));
    }
    if (task && task->siblings_) task->siblings_->catch_up().note_stepped();
    if (pending.empty()) return;
    task = std::move(pending.front());
    pending.pop_front();
    woken = task->step(Runner::anyone);
  }
}

void DeviceTask::advance_all(Ready tasks) {
  for (auto& task : tasks) std::exchange(task, nullptr)->advance(Runner::anyone);
}

DeviceTask::Ready DeviceTask::step(Runner runner) {
  if (stage() != Stage::blocked) return step_unblocked(runner);
  if (stays_blocked()) return {};
  Ready woken = enter_joins();
  std::ranges::move(step_unblocked(runner), std::back_inserter(woken));
  return woken;
}

// Once the task is handed to another thread, this one must not touch it again.
DeviceTask::Ready DeviceTask::step_unblocked(Runner runner) {
  const Kind now = kind();
  if (hold_unless_ready(now)) return {};
  const bool may_take_long = now == Kind::host_code || now == Kind::calls_libraries ||
                             (now == Kind::unknown && runner != Runner::program);
  if (!may_take_long || runner == Runner::worker) return run_and_publish(now);
  note_held();
  auto job = [self = shared_from_this()] { self->take_up(); };
  waits_for_worker_.store(true, std::memory_order_release);
  immortal<Workers>().post(std::move(job));
  return {};
}

bool DeviceTask::stays_blocked() {
  // A copy of each, as the list may be cleared by the time that the call returns.
  for (const std::shared_ptr<Task>& predecessor : predecessors()) {
    if (std::shared_ptr(predecessor)->notify_at(Stage::released, shared_from_this())) return true;
  }
  return false;
}

bool DeviceTask::hold_unless_ready(Kind kind) {
  if (std::exchange(cleared_for_, kind) != kind) cleared_predecessors_ = 0;
  const bool only_enqueues = kind == Kind::enqueues || kind == Kind::calls_libraries;
  const bool all_must_finish = !only_enqueues || options().ordering == Ordering::strict;
  for (; cleared_predecessors_ < predecessors().size(); ++cleared_predecessors_) {
    const std::shared_ptr<Task>& predecessor = predecessors()[cleared_predecessors_];
    if (predecessor->stage() != Stage::enqueued) {
      note_held();
      // A copy, as the list may be cleared by the time that the call returns.
      if (std::shared_ptr(predecessor)->notify_at(Stage::enqueued, shared_from_this())) return true;
    }
    const Outcome& outcome = predecessor->outcome();
    if ((all_must_finish || (outcome.writes_host && reads_host_memory())) &&
        !outcome.mark.reached()) {
      note_held();
      immortal<Watcher>().when_reached(
          outcome.mark, [self = shared_from_this()] { self->advance(Runner::anyone); });
      return true;
    }
  }
  return false;
}

void DeviceTask::note_held() {
  if (held_in_ != nullptr) return;
  if (siblings_) stats::add(stats::Counter::held_tasks);
  held_in_ = &immortal<HeldTasks>().current();
  held_in_->expect();
  while_held_.emplace(run_ahead::Reason::held_task);
}

DeviceTask::Ready DeviceTask::enter_joins() {
  if (behind_host_task()) {
    std::unique_lock lock(mutex_);
    const std::vector<std::shared_ptr<Task>> blockers = std::exchange(blockers_, {});
    lock.unlock();
    // libomp has waited only for siblings, so any that is still blocked has another parent.
    std::ranges::for_each(blockers, release_without_libomp);
  }
  assert(stage() == Stage::blocked);
  for_each_join([](Join& join) { join.expect(); });
  if (may_have_successors_) return publish_release();
  set_released();
  return {};
}

Task::Outcome DeviceTask::run_checked(Kind kind) {
  const bool may_be_host_code = kind == Kind::unknown || kind == Kind::host_code;
  checked()->begin(may_be_host_code ? check::Node::Code::unknown : check::Node::Code::device);
  const check::Running running(checked().get());
  Outcome result = run(kind);
  checked()->end();
  return result;
}

DeviceTask::Ready DeviceTask::run_and_publish(Kind kind) {
  assert(stage() == Stage::released);
  const bool outer = in_awaited_task;
  const bool is_awaited = held_in_ != nullptr || may_have_successors_;
  in_awaited_task = outer || is_awaited;
  run_ahead::wait();
  Outcome result = checked() ? run_checked(kind) : run(kind);
  while_held_.reset();
  in_awaited_task = outer;
  const Mark mark = result.mark;
  // A thread that one join lets go may fork, and its child must find the task in none of them.
  std::optional<ForkDelay> delay;
  if (is_awaited) delay.emplace();
  Ready waiters = publish(std::move(result), is_awaited);
  for_each_join([mark](Join& join) { join.arrive(mark); });
  if (held_in_ != nullptr) held_in_->arrive(mark);
  return waiters;
}

}  // namespace sluice
