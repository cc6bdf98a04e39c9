#pragma once

namespace sluice {

/// From now on, a forked child knows that it is one.
void watch_for_fork();

/// Such a child has none of the runtime's threads, and cannot use CUDA.
[[nodiscard]] bool in_forked_child();

/// Precedes each wait for unfinished work, which in a forked child would never end.
void require_parent_to_wait();

}  // namespace sluice
