#pragma once

#include "support/lifetime.h"

namespace sluice {

/// Whether a signal handler is among the callers. It walks the stack, which takes microseconds, and
/// sees no further than the first function without unwind information.
[[nodiscard]] bool in_signal_handler() noexcept;

/// Goes around a call that locks the loader's list of modules. A libgcc that was built for a glibc
/// before 2.35 takes that lock to unwind, and would wait for ever in a handler that interrupts it.
class ListingModules : Immovable {
 public:
  ListingModules();
  ~ListingModules();

 private:
  bool outer_;
};

}  // namespace sluice
