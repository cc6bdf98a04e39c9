#include "backend/hsa/agents.h"

#include <optional>

#include "support/error.h"

namespace sluice::backend::hsa {
namespace {

std::vector<hsa_amd_memory_pool_t> pools_in(hsa_amd_segment_t segment, hsa_agent_t agent) {
  auto pools = list<hsa_amd_memory_pool_t>(api().hsa_amd_agent_iterate_memory_pools, agent);
  std::erase_if(pools, [&](hsa_amd_memory_pool_t pool) {
    return info<hsa_amd_segment_t>(api().hsa_amd_memory_pool_get_info, pool,
                                   HSA_AMD_MEMORY_POOL_INFO_SEGMENT) != segment;
  });
  return pools;
}

/// The first of the agent's pools with that flag that one can allocate from.
std::optional<hsa_amd_memory_pool_t> pool_with(hsa_amd_memory_pool_global_flag_t flag,
                                               hsa_agent_t agent) {
  const auto get = api().hsa_amd_memory_pool_get_info;
  for (const auto pool : pools_in(HSA_AMD_SEGMENT_GLOBAL, agent)) {
    if (info<bool>(get, pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED) &&
        (info<std::uint32_t>(get, pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS) & flag) != 0) {
      return pool;
    }
  }
  return std::nullopt;
}

std::size_t shared_bytes_of(hsa_agent_t agent) {
  const auto pools = pools_in(HSA_AMD_SEGMENT_GROUP, agent);
  if (pools.empty()) return 0;
  return info<std::size_t>(api().hsa_amd_memory_pool_get_info, pools.front(),
                           HSA_AMD_MEMORY_POOL_INFO_SIZE);
}

// The first instruction set is the agent's own, with a name such as "amdgcn-amd-amdhsa--gfx90a".
std::string target_of(hsa_agent_t agent) {
  const hsa_isa_t isa = list<hsa_isa_t>(api().hsa_agent_iterate_isas, agent).at(0);
  const auto get = api().hsa_isa_get_info_alt;
  std::vector<char> name(info<std::uint32_t>(get, isa, HSA_ISA_INFO_NAME_LENGTH) + 1);
  check(get(isa, HSA_ISA_INFO_NAME, name.data()), "asking for a GPU's processor");
  const std::string whole = name.data();
  return whole.substr(whole.find("--") + 2);
}

}  // namespace

Agents Agents::find() {
  start_api();
  Agents found;
  for (const auto agent : list<hsa_agent_t>(api().hsa_iterate_agents)) {
    const auto type =
        info<hsa_device_type_t>(api().hsa_agent_get_info, agent, HSA_AGENT_INFO_DEVICE);
    if (type == HSA_DEVICE_TYPE_GPU) {
      if (const auto memory = pool_with(HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, agent))
        found.gpus.push_back({agent, target_of(agent), *memory, shared_bytes_of(agent)});
    } else if (type == HSA_DEVICE_TYPE_CPU && found.cpu.handle == 0) {
      const auto host = pool_with(HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, agent);
      const auto arguments = pool_with(HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, agent);
      if (!host || !arguments) continue;
      found.cpu = agent;
      found.host_memory = *host;
      found.argument_memory = *arguments;
    }
  }
  if (found.gpus.empty())
    throw Error("the HSA runtime reports no GPU; ROCR_VISIBLE_DEVICES may hide them");
  if (found.cpu.handle == 0) throw Error("the HSA runtime reports no host memory for its GPUs");
  return found;
}

}  // namespace sluice::backend::hsa
