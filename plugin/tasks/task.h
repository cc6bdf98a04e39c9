#pragma once

#include <atomic>
#include <cassert>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "check/node.h"
#include "device/device.h"
#include "replay/sibling_order.h"
#include "resources/mark.h"
#include "support/small_vector.h"
#include "trace/node.h"

namespace sluice {

class DeviceTask;

/// A node of the dependence graph. This class by itself stands for a host task, which libomp runs
/// and which counts as blocked until it ends.
class Task : Immovable {
 public:
  enum class Stage {
    blocked,   // Waits for a host task, so only libomp knows when it may start.
    released,  // Gets enqueued with no help from the program's threads; so do its predecessors.
    enqueued,  // Has an outcome.
  };

  struct Outcome {
    Mark mark;                          // The task is complete when this is reached.
    bool writes_host = false;           // Until then, host memory may still change.
    bool follows_foreign_work = false;  // Until then, an interop stream may do anything.
    const Device* device = nullptr;     // Of the stream.
    std::weak_ptr<Stream> stream;       // For one successor to continue on.
  };

  using List = SmallVector<std::shared_ptr<Task>, 4>;

  Task() = default;
  virtual ~Task() = default;

  [[nodiscard]] virtual bool runs_on_host() const { return true; }
  [[nodiscard]] Stage stage() const { return stage_.load(std::memory_order_acquire); }
  /// Only once it is enqueued.
  [[nodiscard]] const Outcome& outcome() const {
    assert(stage() == Stage::enqueued);
    return outcome_;
  }
  [[nodiscard]] bool known_complete() const {
    return stage() == Stage::enqueued && outcome_.mark.known_reached();
  }

  /// Null unless a trace is being written.
  [[nodiscard]] const std::shared_ptr<trace::Node>& node() const { return node_; }

  /// Null unless `sluice check` runs the program.
  [[nodiscard]] const std::shared_ptr<check::Node>& checked() const { return checked_; }

  /// Its parent's dependence table fills it in, before the task is started.
  [[nodiscard]] SiblingOrder& order() { return order_; }

  /// Adds an edge, before the task is started. Edges from host tasks are libomp's to enforce.
  void follow(const std::shared_ptr<Task>& predecessor);
  /// Whether a predecessor was still blocked when its edge was added.
  [[nodiscard]] bool behind_host_task() const { return behind_host_task_; }
  /// Whether such a predecessor is itself a host task, and is not complete. Thread safe.
  [[nodiscard]] bool waits_for_host_task();
  /// Whether it is, or was added behind, a host task that may not end until the program says so.
  [[nodiscard]] bool needs_event() const { return needs_event_; }
  void set_needs_event() { needs_event_ = true; }
  [[nodiscard]] bool has_device_predecessors() const { return !predecessors_.empty(); }

  // These block, and are only for tasks that are not blocked, or whose predecessors are not.
  void wait_until_enqueued();
  void wait_until_complete();
  void wait_for_predecessors();

  /// For a thread that is going to wait for it, and could start it sooner than a worker wakes.
  virtual void help() {}

  /// Ends a host task.
  void complete() { static_cast<void>(publish({})); }

 protected:
  friend DeviceTask;

  /// Returns the tasks that were waiting for this. It has no waiters while only the calling thread
  /// knows of it.
  [[nodiscard]] std::vector<std::shared_ptr<DeviceTask>> publish(Outcome outcome,
                                                                 bool may_have_waiters = true);
  /// False if it has reached that stage already. The waiter may also be woken at an earlier one.
  bool notify_at(Stage stage, const std::shared_ptr<DeviceTask>& waiter);
  /// The stream, for the first successor on the same device that asks.
  std::shared_ptr<Stream> hand_over_stream(const Device& device);

  void set_released() { stage_.store(Stage::released, std::memory_order_release); }
  /// Marks a task that may have successors as released, and returns those that were waiting.
  [[nodiscard]] std::vector<std::shared_ptr<DeviceTask>> publish_release();
  [[nodiscard]] const List& predecessors() const { return predecessors_; }
  /// A predecessor that is still blocked, unless this task has been released. Thread safe.
  [[nodiscard]] std::shared_ptr<Task> any_blocker();

 private:
  const std::shared_ptr<trace::Node> node_ = trace::Node::if_traced();
  const std::shared_ptr<check::Node> checked_ = check::Node::if_checked();

  // One thread at a time moves a task forward, and only that thread touches these two.
  List predecessors_;
  bool behind_host_task_ = false;
  // Written only while its parent creates it.
  bool needs_event_ = false;
  SiblingOrder order_;

  // The release store of `enqueued` publishes outcome_. It is made under mutex_ if there may be
  // waiters.
  std::atomic<Stage> stage_{Stage::blocked};
  Outcome outcome_;
  std::atomic<bool> stream_taken_{false};  // Relaxed: it only elects the taker.

  std::mutex mutex_;
  std::condition_variable was_enqueued_;
  std::vector<std::shared_ptr<DeviceTask>> waiters_;  // Guarded by mutex_.
  // Guarded by mutex_. The predecessors that were blocked, of a device task that still is.
  std::vector<std::shared_ptr<Task>> blockers_;
};

}  // namespace sluice
