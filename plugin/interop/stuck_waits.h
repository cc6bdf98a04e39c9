#pragma once

#include <memory>

#include "support/origin.h"
#include "tasks/task.h"

namespace sluice {

/// The ways in which an interop construct behind a host task can wait for ever.
enum class StuckCause {
  unfulfilled_event,  // The thread that is to fulfil it may be the one that waits.
  closed_gate,        // A call may wait for the whole GPU, or find no hardware channel.
  other_parent,       // The waiting thread may not run the host task, nor may any other be free.
};

/// If the task still waits some seconds from now, a warning says what it waits for and
/// what to do. There is only one such warning in a process. `advice` is the back end's, for a
/// closed gate.
void warn_if_stuck(const std::shared_ptr<Task>& task, const Site& site, StuckCause cause,
                   const char* advice = "");

}  // namespace sluice
