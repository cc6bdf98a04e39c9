#pragma once

#include <pthread.h>

#include <cstddef>
#include <functional>

namespace sluice {

/// Starts a joinable thread that may run the program's code. It gets the CPU affinity that the
/// process started with, not that of its creator, whom libomp may have bound to one core.
pthread_t start_thread(const char* name, std::function<void()> body);

/// Gives that affinity to a thread that a driver has started, or that libomp may have bound while
/// it ran the program's code.
void unbind_this_thread();

/// How many CPUs the process could use when it started.
std::size_t cpus_at_start();

/// Whether the caller was started by `start_thread`.
bool on_runtime_thread();

/// That is, nearly as much as `start_thread` gives.
[[nodiscard]] bool on_main_thread_with_stack_to_spare();

}  // namespace sluice
