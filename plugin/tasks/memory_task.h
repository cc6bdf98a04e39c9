#pragma once

#include <utility>

#include "check/construct.h"
#include "tasks/submitting_task.h"
#include "trace/observer.h"
#include "transfer/memory_operation.h"

namespace sluice {

/// What the `_async` memory routines create.
class MemoryTask final : public SubmittingTask {
 public:
  MemoryTask(const char* routine, MemoryOperation operation)
      : routine_(routine), operation_(std::move(operation)) {}

 private:
  [[nodiscard]] Kind kind() const override {
    return operation_.device() == nullptr ? Kind::host_code : Kind::enqueues;
  }

  Outcome run(Kind /*kind*/) override {
    const ObservedConstruct observed({routine_}, node(), true);
    if (Device* const device = operation_.device()) {
      const check::Construct checked({routine_}, true);
      operation_.enqueue(begin(*device));
    } else {
      operation_.run();
    }
    return finish();
  }

  const char* const routine_;
  const MemoryOperation operation_;
};

}  // namespace sluice
