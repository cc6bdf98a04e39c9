#include "support/fork.h"

#include <pthread.h>

#include <atomic>

#include "support/error.h"

namespace sluice {
namespace {

std::atomic<bool> forked{false};  // Relaxed: it is set while the child has only one thread.

}  // namespace

void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, [] { forked.store(true, std::memory_order_relaxed); });
}

bool in_forked_child() { return forked.load(std::memory_order_relaxed); }

void require_parent_to_wait() {
  if (in_forked_child()) {
    throw Error("a forked child cannot wait for its parent's target tasks; join them before fork");
  }
}

}  // namespace sluice
