#pragma once

#include <string>

#include "backend/hsa/api.h"

namespace sluice::backend::hsa {

/// An *agent* is what HSA calls a processor.
struct Gpu {
  template <class Value>
  [[nodiscard]] Value attribute(auto which) const {
    return info<Value>(api().hsa_agent_get_info, agent, which);
  }

  hsa_agent_t agent;
  std::string target;  // Its processor and features, as in "gfx90a:sramecc+:xnack-".
  hsa_amd_memory_pool_t memory;
  std::size_t shared_bytes;  // The most that one team can have.
};

struct Agents {
  /// Throws, saying why, if there is no GPU.
  static Agents find();

  std::vector<Gpu> gpus;
  hsa_agent_t cpu{};
  // Both are host memory that is coherent with a running kernel.
  hsa_amd_memory_pool_t host_memory{};
  hsa_amd_memory_pool_t argument_memory{};
};

}  // namespace sluice::backend::hsa
