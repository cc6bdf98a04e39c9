#include "device/memory_arbiter.h"

#include "support/backoff.h"

namespace sluice {

MemoryArbiter::Pass MemoryArbiter::alone(const std::function<void()>& work) {
  const std::lock_guard turn(turn_mutex_);
  someone_is_short_.store(true);
  try {
    for (const Backoff backoff; passes_.load() > 0;) backoff.pause();
    work();
  } catch (...) {
    someone_is_short_.store(false);
    throw;
  }
  Pass granted = pass();
  someone_is_short_.store(false);
  return granted;
}

}  // namespace sluice
