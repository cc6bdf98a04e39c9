#include "device/memory_arbiter.h"

#include "support/backoff.h"

namespace sluice {

MemoryArbiter::Pass MemoryArbiter::alone(const std::function<void()>& work) {
  const std::lock_guard turn(turn_mutex_);
  someone_is_short_.store(true);
  const ScopeExit end_turn([this] { someone_is_short_.store(false); });
  for (const Backoff backoff; passes_.load() > 0;) backoff.pause();
  work();
  return pass();
}

}  // namespace sluice
