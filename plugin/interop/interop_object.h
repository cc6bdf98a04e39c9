#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "device/library_stream.h"
#include "linalg/call_queue.h"
#include "tasks/task.h"

namespace sluice {

/// What an omp_interop_t stands for: a stream that the program may put its own work on, the
/// library handles bound to it, and perhaps a queue of calls beside it. Thread safe.
class InteropObject : Immovable, public std::enable_shared_from_this<InteropObject> {
 public:
  using Callbacks = std::vector<std::function<void()>>;

  using Node = std::shared_ptr<trace::Node>;

  /// The trace follows the stream only if it has the `init` construct.
  InteropObject(std::shared_ptr<LibraryStream> stream, const Site* init);

  /// Gives a new object to the program. The result is its omp_interop_t.
  static void* create(std::shared_ptr<LibraryStream> stream, const Site* init = nullptr);
  /// Null if `handle` is not a live object.
  static std::shared_ptr<InteropObject> find(const void* handle);
  /// Takes the object from the program. Unfinished work keeps it alive.
  static void forget(const void* handle);

  [[nodiscard]] Device& device() const { return library_stream_->device(); }
  [[nodiscard]] void* native_stream() const { return library_stream_->native_handle(); }

  /// Whether the program has asked for the stream or a library handle, and so may call the driver.
  [[nodiscard]] bool is_handed_out() const { return handed_out_.load(std::memory_order_relaxed); }
  void set_handed_out() { handed_out_.store(true, std::memory_order_relaxed); }

  /// Whether it may put work on the stream, in that way or through `call`.
  [[nodiscard]] bool stream_is_used() const { return stream_used_.load(std::memory_order_relaxed); }
  /// Returns whether a construct that was deferred may still lack its position on the stream.
  [[nodiscard]] bool set_stream_used();

  /// Null unless the trace follows the stream.
  [[nodiscard]] trace::ForeignWorkTracer* traced() const { return traced_.get(); }

  [[nodiscard]] LibraryStream& library_stream() const { return *library_stream_; }
  void* library_handle(backend::Library library) { return library_stream_->handle(library); }

  /// Null until `ensure_queue`.
  [[nodiscard]] std::shared_ptr<linalg::CallQueue> queue();
  /// A new queue follows all that is on the stream.
  std::shared_ptr<linalg::CallQueue> ensure_queue();

  /// Behind all foreign work so far. `timed_event`, if any, is recorded there.
  [[nodiscard]] SyncPoint end_of_stream(const TimedEvent& timed_event = nullptr);

  /// Enqueues a function as foreign work.
  void call(std::function<void()> function);

  /// For whoever next waits for the object's work to run.
  void add_completion_callback(std::function<void()> callback);
  [[nodiscard]] Callbacks take_completion_callbacks();

  /// Puts what follows behind `predecessors`. Returns a mark behind them and all foreign work.
  Mark order_after(const MarkSet& predecessors, const Node& construct = nullptr);

  /// Like `order_after`, but what follows waits for `open_gate`, which `opener` will call.
  /// Empty if the device has no gate to spare.
  std::optional<Mark> try_close_gate(const std::shared_ptr<Task>& opener, backend::GateNeed need);
  void open_gate() { library_stream_->native().open_gate(); }
  /// While the stream is not used, a construct needs no gate to take its position there later. It
  /// counts as an opener all the same.
  void defer(const std::shared_ptr<Task>& construct);
  /// Makes the task, which has not started, follow all work so far and count as the opener. While
  /// the program does not have the stream, work can thus wait without a gate, but not on the
  /// stream.
  void put_off_stream(const std::shared_ptr<Task>& task);
  /// Whether the opener is such a task, and is still to come.
  [[nodiscard]] bool has_work_off_stream();
  /// The task that opens the last gate, if that is still to come. Everything that follows the gate
  /// has to follow this task, so that no other queue ever waits behind a closed gate.
  std::shared_ptr<Task> gate_opener();

 private:
  const std::shared_ptr<LibraryStream> library_stream_;
  const std::shared_ptr<trace::ForeignWorkTracer> traced_;
  // Relaxed: the program orders the uses of one object.
  std::atomic<bool> handed_out_{false};
  std::atomic<bool> stream_used_{false};
  std::atomic<bool> has_deferred_{false};

  std::mutex queue_mutex_;                    // Guards queue_. It is taken before mutex_.
  std::shared_ptr<linalg::CallQueue> queue_;  // Guarded by queue_mutex_.

  std::mutex mutex_;  // Guards the use of the stream and all that follows it here.
  Stream& stream_;
  std::weak_ptr<Task> gate_opener_;
  bool opener_is_off_stream_ = false;
  Callbacks completion_callbacks_;
};

}  // namespace sluice
