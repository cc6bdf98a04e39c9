#pragma once

#include <cstddef>

#include "support/address.h"

/// How large the stacks of Sluice's threads are, and how many of them the process can afford.
namespace sluice::stack {

/// Whose code a thread runs.
enum class Use { runtime, program };

/// What to ask pthreads for. It does not change.
std::size_t bytes_for(Use use);

/// How many stacks fit in Sluice's share of a limited address space, if its threads have `taken`
/// bytes of that already. SIZE_MAX without a limit.
std::size_t affordable(Use use, std::size_t taken = 0);

/// In a limited address space, keeps malloc from reserving 64 MiB for every new thread.
void limit_malloc_arenas();

struct Extent {
  Address lowest = 0;
  std::size_t bytes = 0;
};

/// Empty if it cannot be found out.
Extent of_this_thread();

/// Whether this is the main thread, with nearly as much left as a new one of `Use::program` has.
[[nodiscard]] bool main_has_enough();

}  // namespace sluice::stack
