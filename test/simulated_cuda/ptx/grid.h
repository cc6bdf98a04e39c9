#pragma once

#include <span>

#include "thread.h"

namespace simulated::ptx {

struct Launch {
  const Program& program;
  const Function& kernel;
  Dimensions blocks;
  Dimensions threads;
  std::size_t dynamic_shared_bytes;
  std::span<const std::byte> arguments;
};

/// Runs the blocks one after another, so a block that waits for a later one never ends. The threads
/// of a block take turns. A seed other than zero changes both orders.
void run(const Launch& launch, std::uint64_t seed);

}  // namespace simulated::ptx
