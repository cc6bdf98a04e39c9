#include "libomp/libomp_task.h"

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "libomp/fast_path.h"
#include "libomp/thread_settings.h"
#include "libomp/unseen_order.h"
#include "support/options.h"

namespace sluice {
namespace {

using Body = std::function<void()>;

struct OwnTask {
  Body body;
  std::shared_ptr<Task> awaited = nullptr;
  bool may_be_requeued = false;
  bool is_requeued = false;

  static OwnTask*& of(KmpTask* task) { return *static_cast<OwnTask**>(task->shareds); }
};

std::atomic<bool> any_detachable_task{false};  // Relaxed: it matters only to the same thread.

std::atomic<bool> any_event{false};  // Relaxed: it matters only to the same thread.

// The stand-ins that this thread has made in teams of one. They also depend on this variable.
thread_local std::size_t lone_stand_ins = 0;

Dependence on_lone_stand_ins(Dependence::Type type) {
  return {.address = address_of(&lone_stand_ins), .type = type};
}

std::int32_t run_body_once(std::int32_t /*thread*/, KmpTask* task) {
  unseen_order::after(task);
  if (const Body body = std::exchange(OwnTask::of(task)->body, {})) or_fatal(body);
  unseen_order::before(task);
  return 0;
}

// libomp calls this after each turn of a task, even a cancelled one. A stand-in's first turn may be
// on its creator's time, so it does its waiting in a second.
std::int32_t end_turn(std::int32_t thread, KmpTask* task) {
  run_body_once(thread, task);
  if (OwnTask& own = *OwnTask::of(task); own.awaited) {
    // Beyond the bound, waiting in the first turn is what slows a creator down.
    static std::atomic<std::size_t> requeued{0};  // Relaxed: it only paces the program.
    if (own.is_requeued) requeued.fetch_sub(1, std::memory_order_relaxed);
    const bool needs_turn = own.may_be_requeued && !own.is_requeued &&
                            !own.awaited->known_complete() && libomp().can_requeue_task(thread) &&
                            requeued.load(std::memory_order_relaxed) < 2 * options().max_pending;
    own.is_requeued = needs_turn;
    if (needs_turn) requeued.fetch_add(1, std::memory_order_relaxed);
    *libomp().async_handle_ptr(thread) = needs_turn ? kRequeuedOnce : nullptr;
    unseen_order::before(task);
    if (needs_turn) return 0;
    or_fatal([&] { own.awaited->wait_until_complete(); });
  }
  delete OwnTask::of(task);
  unseen_order::before(task);
  return 0;
}

/// libomp edits the list, so it gets a copy.
std::vector<Dependence> for_libomp(Dependences dependences) {
  std::vector<Dependence> list(dependences.begin(), dependences.end());
  for (Dependence& dependence : list) {
    if (dependence.type == Dependence::Type::mutexinoutset) dependence.type = Dependence::Type::out;
  }
  return list;
}

void spawn_own_task(Location location, std::int32_t thread, Dependences dependences, OwnTask own) {
  const Libomp& real = libomp();
  // In a team of one, libomp's joins wait for a task only if a sibling was incomplete when it was
  // made, although a detached sibling can be complete and still block it. They always wait for
  // a detachable task, and one that is given no event completes like any other.
  // It is detachable only if it has to be, since libomp 18 can hang at a later team's barrier then.
  const bool may_stay_queued = own.awaited || !fast_path::in_use() || has_had_detachable_task() ||
                               any_event.load(std::memory_order_relaxed);
  const std::int32_t counted = may_stay_queued && real.get_num_threads() == 1 ? kDetachableTask : 0;
  if (counted != 0) note_detachable_task();
  const std::int32_t tied = own.awaited ? 0 : kTiedTask;  // A tied task has only one turn.
  KmpTask* const task = real.task_alloc(location, thread, tied | kTaskHasDestructor | counted,
                                        sizeof(KmpTask), sizeof(void*), run_body_once);
  unseen_order::after(task);
  task->destructor = end_turn;
  OwnTask::of(task) = new OwnTask(std::move(own));
  unseen_order::before(task);
  std::vector<Dependence> list = for_libomp(dependences);
  real.task_with_deps(location, thread, task, static_cast<std::int32_t>(list.size()), list.data(),
                      0, nullptr);
}

}  // namespace

void spawn_libomp_task(Location location, std::int32_t thread, Dependences dependences, Body body) {
  spawn_own_task(location, thread, dependences, {.body = std::move(body)});
}

void stand_in_for(std::shared_ptr<Task> task, Location location, std::int32_t thread,
                  Dependences dependences, Body body) {
  OwnTask own{.body = std::move(body), .awaited = std::move(task)};
  // Beside a detached task in a team of one, libomp loses count of tasks that stay queued.
  const bool is_alone = libomp().get_num_threads() == 1;
  own.may_be_requeued = !is_alone || !any_event.load(std::memory_order_relaxed);
  if (!is_alone || !own.may_be_requeued) {
    spawn_own_task(location, thread, dependences, std::move(own));
    return;
  }
  std::vector<Dependence> list(dependences.begin(), dependences.end());
  list.push_back(on_lone_stand_ins(Dependence::Type::in));
  spawn_own_task(location, thread, list, std::move(own));
  // No other thread would run them before the next join.
  if (++lone_stand_ins % options().max_pending == 0) wait_for_lone_stand_ins();
}

void wait_for_lone_stand_ins() {
  if (lone_stand_ins == 0 || !thread_settings::are_available()) return;
  if (libomp().get_num_threads() > 1) return;
  const std::int32_t thread = libomp().global_thread_num(&kNoLocation);
  wait_for_libomp_tasks(&kNoLocation, thread, std::array{on_lone_stand_ins(Dependence::Type::out)});
}

void note_event() { any_event.store(true, std::memory_order_relaxed); }

void wait_for_libomp_tasks(Location location, std::int32_t thread, Dependences dependences) {
  if (dependences.empty()) return;
  // libomp 19's own wait keeps a record on its stack, which another thread can still write to after
  // it has returned. Under an OMPT tool it also aborts, except in serial code.
  if (libomp().get_level() > 0 || libomp().in_explicit_task() != 0) {
    libomp().taskgroup(location, thread);
    spawn_libomp_task(location, thread, dependences, [] {});
    libomp().end_taskgroup(location, thread);
    return;
  }
  std::vector<Dependence> list = for_libomp(dependences);
  libomp().wait_deps(location, thread, static_cast<std::int32_t>(list.size()), list.data(), 0,
                     nullptr, 0);
}

void note_detachable_task() { any_detachable_task.store(true, std::memory_order_relaxed); }

bool has_had_detachable_task() { return any_detachable_task.load(std::memory_order_relaxed); }

void prepare_for_barrier(std::int32_t thread) {
  // In a team of one, libomp 18 waits for queued tasks only at the first barrier.
  wait_for_lone_stand_ins();
  if (has_had_detachable_task() && libomp().get_num_threads() == 1) {
    spawn_libomp_task(&kNoLocation, thread, {}, [] {});
  }
}

IncludedTask::IncludedTask(std::int32_t thread)
    : thread_(thread),
      task_(libomp().task_alloc(&kNoLocation, thread, kTiedTask, sizeof(KmpTask), 0, nullptr)) {
  libomp().task_begin_if0(&kNoLocation, thread_, task_);
  libomp().taskgroup(&kNoLocation, thread_);  // A target region ends only when its tasks have.
}

IncludedTask::~IncludedTask() {
  libomp().end_taskgroup(&kNoLocation, thread_);
  libomp().task_complete_if0(&kNoLocation, thread_, task_);
}

}  // namespace sluice
