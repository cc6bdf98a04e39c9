#pragma once

#include <pthread.h>

#include <csignal>
#include <cstddef>
#include <functional>
#include <optional>

#include "support/lifetime.h"
#include "support/stack.h"

namespace sluice {

/// While it lives, the calling thread takes no signals but those of its own faults. Threads that
/// are started meanwhile inherit that, and so leave the program's signals to the program.
class SignalsBlocked : Immovable {
 public:
  SignalsBlocked();
  ~SignalsBlocked();

 private:
  sigset_t outer_{};
};

/// Starts a joinable thread with signals blocked. It gets the CPU affinity that the process started
/// with, not that of its creator, whom libomp may have bound to one core.
pthread_t start_thread(const char* name, stack::Use use, std::function<void()> body);

/// For a thread that Sluice can do without. Empty if it cannot be started, or would take room that
/// the program may need.
std::optional<pthread_t> try_start_thread(const char* name, stack::Use use,
                                          std::function<void()> body);

/// Gives that affinity to a thread that a driver has started, or that libomp may have bound while
/// it ran the program's code. Never for the program's threads: the caller no longer keeps the
/// process alive.
void unbind_this_thread();

/// How many CPUs the process could use when it started.
std::size_t cpus_at_start();

/// Whether the caller was started by one of the functions above.
bool on_runtime_thread();

}  // namespace sluice
