#pragma once

#include "runtime/runtime.h"

namespace sluice {

/// The runtime of this process, with libomp as its front end.
Runtime& the_runtime();

/// From now on, `exit` first lets the work in flight finish. Each call adds an exit handler, which
/// precedes those that were registered earlier.
void watch_fork_and_exit();
/// For tasks, which may start threads in a process that has no devices. Cheap.
void watch_fork_and_exit_once();

}  // namespace sluice
