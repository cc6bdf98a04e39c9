#pragma once

#include <memory>
#include <optional>

#include "interop/interop_object.h"
#include "tasks/device_task.h"

namespace sluice {

/// An interop construct with nowait. It follows the foreign work that was queued before it and
/// precedes the foreign work queued after it, so its position on the object's stream is fixed
/// before the construct returns: by `release_and_run`, or by a gate. Where no foreign work can
/// follow, it is deferred like any task.
class InteropTask final : public DeviceTask {
 public:
  explicit InteropTask(std::shared_ptr<InteropObject> object);

  /// For a task behind a host task. If this succeeds, `release` opens the gate in due course.
  [[nodiscard]] bool try_close_gate(backend::GateNeed need);
  /// For when there is no gate; see InteropObject::put_off_stream. The task then only passes order
  /// on.
  void stay_off_stream();
  [[nodiscard]] bool has_gate() const { return gate_.has_value(); }

 private:
  [[nodiscard]] Kind kind() const override {
    return gate_ || is_off_stream_ ? Kind::signals : Kind::enqueues;
  }
  [[nodiscard]] bool reads_host_memory() const override { return false; }
  Outcome run(Kind kind) override;

  std::shared_ptr<InteropObject> object_;
  std::optional<Mark> gate_;
  bool is_off_stream_ = false;
};

/// Runs functions of the program's that cannot go on an object's stream: its completion callbacks
/// after `destroy nowait`, or a host function behind work that is off the stream.
class CallbackTask final : public DeviceTask {
 public:
  explicit CallbackTask(InteropObject::Callbacks callbacks) : callbacks_(std::move(callbacks)) {}

 private:
  [[nodiscard]] Kind kind() const override { return Kind::host_code; }
  Outcome run(Kind /*kind*/) override {
    for (const auto& callback : callbacks_) callback();
    return {};
  }

  const InteropObject::Callbacks callbacks_;
};

/// Enqueues a function as the object's foreign work.
void enqueue_host_function(InteropObject& object, std::function<void()> function);

}  // namespace sluice
