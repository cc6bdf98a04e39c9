#pragma once

#include <memory>

#include "tasks/task.h"

/// A task with `detach` is complete once its body has ended and its event is fulfilled, in either
/// order. One whose event passes Sluice by stays blocked, which leaves its successors to libomp.
namespace sluice::detached_tasks {

void expect(const void* event, std::shared_ptr<Task> task);
/// For each of the two, before libomp learns of it. Unknown events are ignored.
void arrive(const void* event);

}  // namespace sluice::detached_tasks
