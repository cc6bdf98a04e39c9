#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "device/run_ahead.h"
#include "replay/replay.h"
#include "tasks/join.h"
#include "tasks/task.h"

namespace sluice {

/// A task that Sluice schedules: it is run as soon as its work can be put in order on the device.
class DeviceTask : public Task, public std::enable_shared_from_this<DeviceTask> {
 public:
  /// What `run` does, which decides when and where it may be called.
  enum class Kind {
    enqueues,         // Only puts work behind its predecessors, so they need not have finished.
    calls_libraries,  // Enqueues too, but may block its thread for long.
    signals,          // Is quick, but needs them finished.
    unknown,          // Either enqueues or runs host code.
    host_code,        // Needs them finished, and may take long.
  };

  [[nodiscard]] bool runs_on_host() const final { return false; }

  /// `replay` is the parent's, or null if the task cannot be replayed.
  void belong_to(std::shared_ptr<Join> siblings, const EnclosingJoins& enclosing,
                 std::shared_ptr<Replay> replay) {
    replay_ = std::move(replay);
    siblings_ = std::move(siblings);
    enclosing_ = enclosing;
  }

  [[nodiscard]] bool has_parent() const { return siblings_ != nullptr; }

  /// Says that no host task stands in the way any more. Runs the task now if it can, and otherwise
  /// holds it for one of the runtime's threads. Does not wait for predecessors.
  void release();

  /// A release by the task's creator, before it has any successor. First lets held predecessors
  /// catch up, and afterwards blocks if too much is pending.
  void release_at_once();

  /// Blocks if the parent has too much pending. Not for a task that waits for a host task.
  void wait_for_room() const;

  /// Leaves the release to `release_once`, which libomp is to call.
  void expect_release() { awaits_release_.store(true, std::memory_order_release); }
  /// Like `release`, unless `release_without_libomp` has come first.
  void release_once();
  /// Has a worker release the task, and those before it, as soon as their host predecessors are
  /// complete. For a task of another parent, which libomp does not let the waiting thread release.
  static void release_without_libomp(const std::shared_ptr<Task>& task);
  /// Runs the task on this thread, first blocking until its predecessors are enqueued.
  void release_and_run();

  // For a task that belongs to no join, and that libomp does not know.

  /// Releases it as soon as no predecessor is blocked.
  void release_behind_predecessors() { shared_from_this()->advance(Runner::program); }
  /// Like `release_and_run`, but whoever waits for held tasks waits for this one too.
  void run_at_once();
  /// Runs it on this thread if it only waits for a worker.
  void take_up() noexcept;

  /// Blocks until the tasks that are held now are complete.
  static void wait_for_held_tasks();
  /// Waits for the held tasks, unless one of them might be waiting for the caller.
  static void wait_for_held_tasks_if_safe();

  /// Waits for the held tasks, and ends the threads that run them until they are needed again.
  static void stop_threads();

 protected:
  [[nodiscard]] virtual Kind kind() const = 0;
  /// Even a task that only enqueues may: for loop bounds, pointers and mappers.
  [[nodiscard]] virtual bool reads_host_memory() const { return true; }
  virtual Outcome run(Kind kind) = 0;

  /// A predecessor's stream on that device to continue on, or null.
  std::shared_ptr<Stream> inherit_stream(const Device& device);
  /// The join of the task's parent, if nothing can wait for the task without waiting for all of
  /// that.
  [[nodiscard]] const Join* only_waiter() const {
    return has_dependences() || enclosing_.taskgroup != nullptr ? nullptr : siblings_.get();
  }
  [[nodiscard]] Replay* replay() const { return replay_.get(); }

 private:
  using Ready = std::vector<std::shared_ptr<DeviceTask>>;
  enum class Runner { program, worker, anyone };

  [[nodiscard]] bool has_dependences() const { return order_.serial != 0; }
  /// The caller has to keep the task alive, since another thread may finish it meanwhile.
  void advance(Runner runner);
  Ready step(Runner runner);
  Ready step_unblocked(Runner runner);
  bool stays_blocked();
  bool try_release();
  void release_with_blockers();
  bool hold_unless_ready(Kind kind);
  void note_held();
  [[nodiscard]] Ready enter_joins();
  static void advance_all(Ready tasks);
  Outcome run_checked(Kind kind);
  Ready run_and_publish(Kind kind);

  template <class Visit>
  void for_each_join(const Visit& visit) const {
    for (Join* join : {siblings_.get(), enclosing_.taskgroup, enclosing_.barrier}) {
      if (join != nullptr) visit(*join);
    }
  }

  // Written only before the task is released.
  std::shared_ptr<Join> siblings_;
  EnclosingJoins enclosing_;
  std::shared_ptr<Replay> replay_;

  // Release and acquire: whoever clears one of these two moves the task forward.
  std::atomic<bool> waits_for_worker_{false};
  std::atomic<bool> awaits_release_{false};
  std::atomic_flag has_releasing_worker_;  // Relaxed: it only elects the thread that posts one.

  // Touched only by the thread that is moving the task forward.
  std::size_t cleared_predecessors_ = 0;
  Kind cleared_for_ = Kind::enqueues;
  Join* held_in_ = nullptr;
  // It would have to follow a later blocking region, which may be waiting for it.
  std::optional<run_ahead::Obstacle> while_held_;
  bool may_have_successors_ = true;  // Unless it is held, which is when its creator moves on.
};

/// `taskwait depend nowait`, and any other task that only passes order on.
class EmptyTask final : public DeviceTask {
  [[nodiscard]] Kind kind() const override { return Kind::signals; }
  Outcome run(Kind /*kind*/) override { return {}; }
};

}  // namespace sluice
