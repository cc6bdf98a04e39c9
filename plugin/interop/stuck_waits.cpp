#include "interop/stuck_waits.h"

#include <atomic>
#include <chrono>
#include <thread>

#include "support/error.h"
#include "support/thread_pool.h"

namespace sluice {
namespace {

constexpr std::chrono::seconds kPatience{5};

std::atomic_flag has_warned_of_stuck_wait;  // Relaxed: only one thread sets it.

std::string explain(StuckCause cause, const Task& task, const char* advice) {
  const bool is_blocked = task.stage() == Task::Stage::blocked;
  const bool is_for_event = is_blocked && task.needs_event();
  const std::string awaited = is_for_event ? "the event of a detached task"
                              : is_blocked ? "a host task"
                                           : "earlier work on the device";
  switch (cause) {
    case StuckCause::unfulfilled_event:
      return awaited +
             ". If the program is stuck, call omp_fulfill_event before the thread waits for the "
             "object or its work";
    case StuckCause::closed_gate:
      return concat(awaited, ", with a gate closed on its stream. If the program is stuck, ",
                    is_for_event ? "make sure that omp_fulfill_event comes before any wait for the "
                                   "object. Also, "
                                 : "note that ",
                    advice);
    case StuckCause::other_parent:
      return awaited +
             " that another task made. If the program is stuck, no thread is free to run that: "
             "give this task an interop object or a queue of its own";
  }
  return {};
}

struct Check {
  std::weak_ptr<Task> task;
  Site site;
  StuckCause cause;
  const char* advice;
  std::chrono::steady_clock::time_point due = std::chrono::steady_clock::now() + kPatience;

  void operator()() const {
    if (!waiting_task()) return;
    std::this_thread::sleep_until(due);
    const std::shared_ptr<Task> stuck = waiting_task();
    if (!stuck) return;
    has_warned_of_stuck_wait.test_and_set(std::memory_order_relaxed);
    warn(concat(site.describe(), " has waited ", kPatience.count(), " s for ",
                explain(cause, *stuck, advice)));
  }

  [[nodiscard]] std::shared_ptr<Task> waiting_task() const {
    const std::shared_ptr<Task> found = task.lock();
    // A gate stays closed until the work on the device has finished too.
    const auto end =
        cause == StuckCause::closed_gate ? Task::Stage::enqueued : Task::Stage::released;
    const bool is_of_interest =
        found && found->stage() < end && !has_warned_of_stuck_wait.test(std::memory_order_relaxed);
    return is_of_interest ? found : nullptr;
  }
};

}  // namespace

void warn_if_stuck(const std::shared_ptr<Task>& task, const Site& site, StuckCause cause,
                   const char* advice) {
  static auto* const thread = new ThreadPool("sluice-watchdog");
  try {
    thread->post(Check{task, {site.construct, keep_for_good(site.location)}, cause, advice});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): no thread, and so no warning.
  }
}

}  // namespace sluice
