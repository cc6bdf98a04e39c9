#pragma once

#include <memory>
#include <optional>

#include "interop/interop_object.h"
#include "tasks/device_task.h"

namespace sluice {

/// An interop construct with nowait. It follows the foreign work that was queued before it and
/// precedes the foreign work queued after it, so its place on the object's stream is fixed before
/// the construct returns: by `release_and_run`, or by a gate. Where no foreign work can follow, it
/// is deferred like any task.
class InteropTask final : public DeviceTask {
 public:
  explicit InteropTask(std::shared_ptr<InteropObject> object);

  /// For a task behind a host task. If this succeeds, `release` opens the gate in due course.
  [[nodiscard]] bool try_close_gate();

 private:
  [[nodiscard]] Kind kind() const override { return gate_ ? Kind::signals : Kind::enqueues; }
  [[nodiscard]] bool reads_host_memory() const override { return false; }
  Outcome run(Kind kind) override;

  std::shared_ptr<InteropObject> object_;
  std::optional<Mark> gate_;
};

/// Runs the completion callbacks of an object that was destroyed with nowait.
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

}  // namespace sluice
