#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "linalg/call_task.h"
#include "linalg/locator.h"
#include "linalg/recent_calls.h"
#include "tasks/sync_point.h"

namespace sluice::linalg {

/// One ordered sequence of library calls: a chain of CallTasks, with other tasks between them.
/// Thread safe.
class CallQueue : Immovable {
 public:
  explicit CallQueue(Device& device)
      : issuer_(std::make_shared<Issuer>(device)), locator_(device) {}

  [[nodiscard]] Device& device() const { return issuer_->device(); }

  /// Precedes the first Call. It may load the libraries, and throws if that fails.
  void prepare_for_routines();

  // These block only if too many calls are pending.

  /// Throws an Error whose cause is bad_argument if an argument is not allowed, or if the device
  /// cannot reach an operand.
  void add(const Request& request, std::span<const Word> words);
  void add(const Copy& copy);
  void add(Function function);

  /// Behind the earlier calls and their results. `timed_event`, if any, is recorded there.
  [[nodiscard]] SyncPoint end(const TimedEvent& timed_event = nullptr);
  /// Puts all later calls behind the point.
  void follow(const SyncPoint& point);

  /// Puts a task that has not started between the earlier calls and the later ones. Returns the
  /// `blockers` so far, which the task has to follow in libomp; it then stands for them.
  [[nodiscard]] Tasks insert(const std::shared_ptr<Task>& task);

  /// The blockers of the point behind all calls so far; see SyncPoint.
  [[nodiscard]] Tasks blockers();
  /// Blocks until the earlier calls are complete.
  void wait();

  /// Throws the first failure of a complete call that has not been thrown.
  void throw_failure() { issuer_->results().throw_failure(); }

  /// Whether the caller is a Function of this queue.
  [[nodiscard]] bool is_on_this_thread() const { return issuer_->is_on_this_thread(); }

 private:
  using Lock = std::unique_lock<std::mutex>;

  // These need the lock.
  void append(Step step, bool is_mergeable = false);
  bool may_issue_here(const Step& step);
  void close_for_other_work();
  void close();

  void wait_for_room(Lock lock);

  const std::shared_ptr<Issuer> issuer_;

  std::mutex mutex_;  // Guards all that follows.
  const Provider* provider_ = nullptr;
  RecentCalls recent_calls_;
  Locator locator_;
  std::uint64_t calls_ = 0;
  SyncPoint end_;
  // The tasks not yet seen to be issued. Only the last can still take calls.
  std::deque<std::shared_ptr<CallTask>> unissued_;
  bool has_host_results_ = false;
  // Forms issued before, each with its batch size.
  std::deque<std::pair<Form, std::size_t>> familiar_;
};

}  // namespace sluice::linalg
