#include "abi/libomp_task.h"

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "abi/unseen_order.h"

namespace sluice::abi {
namespace {

using Body = std::function<void()>;

std::atomic<bool> any_detachable_task{false};  // Relaxed: it matters only to the same thread.

std::int32_t run_body_once(std::int32_t /*thread*/, KmpTask* task) {
  unseen_order::after(task);
  const std::unique_ptr<Body> body(std::exchange(*static_cast<Body**>(task->shareds), nullptr));
  if (body) or_fatal(*body);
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

}  // namespace

void spawn_libomp_task(Location location, std::int32_t thread, Dependences dependences, Body body) {
  const Libomp& real = libomp();
  // In a team of one, libomp's joins wait for a task only if a sibling was incomplete when it was
  // made, although a detached sibling can be complete and still hold it back. They always wait for
  // a detachable task, and one that is given no event completes like any other.
  const std::int32_t counted = real.get_num_threads() == 1 ? kDetachableTask : 0;
  if (counted != 0) note_detachable_task();
  KmpTask* const task = real.task_alloc(location, thread, kTiedTask | kTaskHasDestructor | counted,
                                        sizeof(KmpTask), sizeof(Body*), run_body_once);
  unseen_order::after(task);
  task->destructor = run_body_once;
  *static_cast<Body**>(task->shareds) = new Body(std::move(body));
  unseen_order::before(task);
  std::vector<Dependence> list = for_libomp(dependences);
  real.task_with_deps(location, thread, task, static_cast<std::int32_t>(list.size()), list.data(),
                      0, nullptr);
}

void wait_for_libomp_tasks(Location location, std::int32_t thread, Dependences dependences) {
  if (dependences.empty()) return;
  // libomp 19's own wait keeps a record on its stack, which another thread can still write to after
  // it has returned. Under an OMPT tool it also aborts, except in serial code.
  if (libomp().get_num_threads() > 1 || libomp().in_explicit_task() != 0) {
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

}  // namespace sluice::abi
