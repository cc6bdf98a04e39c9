#pragma once

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <cstddef>
#include <functional>
#include <mutex>
#include <stop_token>
#include <vector>

#include "support/error.h"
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

/// Starts the runtime's threads. They have signals blocked, and the CPU affinity that
/// the process started with, not that of their creator, whom libomp may have bound to one core.
/// They can be stopped, because libomp crashes if it shuts down while a thread that it knows is
/// alive. Guarded by its owner's mutex.
class ThreadGroup {
 public:
  /// Should return when it is out of work and a stop is requested.
  using Body = std::function<void(const std::stop_token&)>;

  ThreadGroup(const char* name, stack::Use use) : name_(name), use_(use) {}

  /// Adds a thread, or throws.
  void start(Body body);
  /// For a thread that Sluice can do without. False if it cannot be started, or would take room
  /// that the program may need.
  bool try_start(Body body);
  /// Not counting those that were told to stop.
  [[nodiscard]] std::size_t size() const { return threads_.size(); }
  /// Blocks, without the lock, until the threads have ended. New ones can start meanwhile.
  void stop(std::unique_lock<std::mutex> lock, std::condition_variable& where_they_sleep);

 private:
  /// Returns the status of `pthread_create`.
  int create(Body body);

  const char* const name_;
  const stack::Use use_;
  std::stop_source stop_;
  std::vector<pthread_t> threads_;
};

/// Gives the process's first affinity to a thread that a driver has started, or that libomp may
/// have bound while it ran the program's code. Never for the program's threads: the caller no
/// longer keeps the process alive.
void unbind_this_thread();

/// How many CPUs the process could use when it started.
std::size_t cpus_at_start();

/// Whether the caller was started by a ThreadGroup.
bool on_runtime_thread();

/// Has `end(value)` called when this thread ends, unless that is by `exit`. Unlike the destructor
/// of a thread_local object, it follows all of those, also comes when the main thread calls
/// `pthread_exit`, and is set up without the loader's lock. A later call replaces the value, which
/// must not be null.
template <void (*end)(void*)>
void at_thread_end(void* value) {
  static const pthread_key_t kKey = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, end) != 0) throw Error("the process is out of thread keys");
    return made;
  }();
  pthread_setspecific(kKey, value);
}

}  // namespace sluice
