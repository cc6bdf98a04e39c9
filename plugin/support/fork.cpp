#include "support/fork.h"

#include <pthread.h>

#include <atomic>
#include <thread>

#include "support/error.h"

namespace sluice {
namespace {

std::atomic<bool> forked{false};  // Relaxed: it is set while the child has only one thread.
// Release and acquire. Whatever tells the forking thread of a delayed step also shows it the rise.
std::atomic<unsigned> delays{0};

void wait_for_delays() {
  while (!in_forked_child() && delays.load(std::memory_order_acquire) > 0)
    std::this_thread::yield();
}

}  // namespace

void watch_for_fork() {
  pthread_atfork(wait_for_delays, nullptr, [] { forked.store(true, std::memory_order_relaxed); });
}

bool in_forked_child() { return forked.load(std::memory_order_relaxed); }

ForkDelay::ForkDelay() { delays.fetch_add(1, std::memory_order_relaxed); }

ForkDelay::~ForkDelay() { delays.fetch_sub(1, std::memory_order_release); }

void require_parent_to_wait() {
  if (in_forked_child()) {
    throw Error("a forked child cannot wait for its parent's target tasks; join them before fork");
  }
}

}  // namespace sluice
