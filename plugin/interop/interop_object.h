#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "device/device.h"
#include "tasks/task.h"

namespace sluice {

/// What an omp_interop_t stands for: a stream that the program may put its own work on, and the
/// library handles bound to it. Thread safe.
class InteropObject : Immovable {
 public:
  using Callbacks = std::vector<std::function<void()>>;

  explicit InteropObject(Device& device)
      : device_(device),
        stream_(device.streams().acquire_exclusive()),
        native_stream_(stream_->queue().native().native_handle()) {}
  ~InteropObject();

  /// Gives a new object to the program. The result is its omp_interop_t.
  static void* create(Device& device);
  /// Null if `handle` is not a live object.
  static std::shared_ptr<InteropObject> find(const void* handle);
  /// Takes the object from the program. Unfinished work keeps it alive.
  static void forget(const void* handle);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] void* native_stream() const { return native_stream_; }

  /// Whether the program has asked for the stream or a library handle, and so may call the driver.
  [[nodiscard]] bool is_handed_out() const { return handed_out_.load(std::memory_order_relaxed); }
  void set_handed_out() { handed_out_.store(true, std::memory_order_relaxed); }

  /// The same handle each time. The first call may block while the library loads.
  void* library_handle(backend::Library library);

  /// Enqueues a function as foreign work.
  void call(std::function<void()> function);

  /// For whoever next waits for the object's work to run.
  void add_completion_callback(std::function<void()> callback);
  [[nodiscard]] Callbacks take_completion_callbacks();

  /// Puts what follows behind `predecessors`. Returns a mark behind them and all foreign work.
  Mark order_after(const MarkSet& predecessors);

  /// Like `order_after`, but what follows waits for `open_gate`, which `opener` will call.
  /// Empty if the device has no gate to spare.
  std::optional<Mark> try_close_gate(const std::shared_ptr<Task>& opener);
  void open_gate() { stream_->queue().native().open_gate(); }
  /// The task that opens the last gate, if that is still to come. Everything that follows the gate
  /// has to follow this task, so that no other queue ever waits behind a closed gate.
  std::shared_ptr<Task> gate_opener();

 private:
  Device& device_;
  std::atomic<bool> handed_out_{false};  // Relaxed: the program orders the uses of one object.
  std::mutex mutex_;  // Guards the use of the stream and all that follows it here.
  const std::shared_ptr<Stream> stream_;
  void* const native_stream_;
  std::array<HandlePool::Lease, 2> handles_;  // By Library.
  std::weak_ptr<Task> gate_opener_;
  Callbacks completion_callbacks_;
};

}  // namespace sluice
