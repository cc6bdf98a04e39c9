#pragma once

#include <utility>

#include "device/memory_operation.h"
#include "tasks/submitting_task.h"

namespace sluice {

/// What the `_async` memory routines create.
class MemoryTask final : public SubmittingTask {
 public:
  explicit MemoryTask(MemoryOperation operation) : operation_(std::move(operation)) {}

 private:
  [[nodiscard]] Kind kind() const override {
    return operation_.device() == nullptr ? Kind::host_code : Kind::enqueues;
  }

  Outcome run(Kind /*kind*/) override {
    if (Device* const device = operation_.device()) {
      operation_.enqueue(begin(*device));
    } else {
      operation_.run();
    }
    return finish();
  }

  const MemoryOperation operation_;
};

}  // namespace sluice
