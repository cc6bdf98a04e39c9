#pragma once

#include <cstdint>
#include <functional>

#include "device/kernel.h"

/// What a kernel of the host device needs from libomp: to start as a new initial thread would, on
/// whichever thread it runs.
namespace sluice::host_kernel {

/// Adds what the kernel inherits from the calling thread, and whether it may run there.
void complete(LaunchRequest& request, bool nowait);

/// Says that the calling thread has had a team of its own. A kernel would resize that team, and so
/// lose its threadprivate data.
void note_host_team();

/// Blocks until the kernel that the main thread is running, if any, has ended. It is in no queue.
void wait_for_main_thread();

/// Its parallel regions get at most `thread_limit` threads, unless that is zero. It leaves the
/// thread's tasks, settings, floating-point state and errno as they were.
void run(std::uint32_t thread_limit, const std::function<void()>& kernel);

}  // namespace sluice::host_kernel
