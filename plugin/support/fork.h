#pragma once

#include "support/lifetime.h"

namespace sluice {

/// From now on, a forked child knows that it is one.
void watch_for_fork();

/// A forked child has none of the runtime's threads, and cannot use a GPU.
[[nodiscard]] bool in_forked_child();

/// Precedes each wait for unfinished work, which in a forked child would never end.
void require_parent_to_wait();

/// Makes a `fork` wait while it lives, which must be briefly. One that has begun does not.
class ForkDelay : Immovable {
 public:
  ForkDelay();
  ~ForkDelay();
};

}  // namespace sluice
