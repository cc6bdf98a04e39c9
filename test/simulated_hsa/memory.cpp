// Memory pools and copies. All memory is the host's own, so twins can use it.
#include "memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <deque>

#include "signals.h"

using namespace simulated;

namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kPoolBytes = std::size_t{64} << 30U;
// As on many real machines, the GPU has another address for locked memory than the host.
constexpr std::uintptr_t kLockedForGpu = std::uintptr_t{1} << 56U;

std::size_t device_bytes_in_use = 0;

auto& regions() { return lasting<std::map<std::uintptr_t, std::shared_ptr<Region>>>(); }

std::uintptr_t number_of(const void* address) { return std::bit_cast<std::uintptr_t>(address); }
std::byte* on_host(const void* address) {
  return std::bit_cast<std::byte*>(number_of(address) & ~kLockedForGpu);
}
void* for_gpu(const Region& region) {
  return std::bit_cast<void*>(number_of(region.begin) |
                              (region.pool == Pool::locked ? kLockedForGpu : 0));
}

std::uint64_t owner_of(Pool pool) {
  return pool == Pool::host || pool == Pool::arguments || pool == Pool::locked ? kCpu : kGpu;
}

std::uint32_t flags_of(Pool pool) {
  if (pool == Pool::device) return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  return HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
         (pool == Pool::arguments ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT : 0);
}

std::shared_ptr<Region> side_of_copy(const void* address, std::size_t bytes) {
  std::shared_ptr<Region> region = region_with(on_host(address), bytes);
  insist(region != nullptr, "a side of a copy does not lie within memory that the runtime knows");
  insist(region->is_open_to_gpu, "a copy uses host memory that the GPU has no access to");
  insist((region->pool == Pool::locked) == (on_host(address) != address),
         "a copy has to name locked memory by the GPU's address for it");
  ++region->users;
  return region;
}

void when_all_zero(const std::shared_ptr<NamedSignals>& signals, std::size_t first,
                   const std::function<void()>& job) {
  if (first == signals->dependences().size()) return job();
  signals->dependences()[first]->when_equal(0, [=] { when_all_zero(signals, first + 1, job); });
}

bool next_copy_fails() {
  static unsigned long copies = 0;
  const char* const chosen = std::getenv("SIMULATED_HSA_FAILING_COPY");
  if (chosen == nullptr || ++copies != std::strtoul(chosen, nullptr, 10)) return false;
  std::fputs("software agent: this copy will fail\n", stderr);
  return true;
}

// The last few stay mapped without access, so that touching one is a fault.
void unmap_later(const Region& region) {
  constexpr std::size_t kKept = 256;
  auto& freed = lasting<std::deque<Region>>();
  insist(mmap(region.begin, region.bytes, PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) != MAP_FAILED,
         "it cannot protect freed memory");
  freed.push_back(region);
  for (; freed.size() > kKept; freed.pop_front()) munmap(freed.front().begin, freed.front().bytes);
}

}  // namespace

std::size_t simulated::free_device_bytes() { return kPoolBytes - device_bytes_in_use; }

std::shared_ptr<Region> simulated::region_with(const void* address, std::size_t bytes) {
  const auto next = regions().upper_bound(number_of(address));
  if (next == regions().begin()) return nullptr;
  const auto& [begin, region] = *std::prev(next);
  return number_of(address) - begin + bytes <= region->bytes ? region : nullptr;
}

void simulated::add_region(const Region& region) {
  regions().try_emplace(number_of(region.begin), std::make_shared<Region>(region));
}

void simulated::remove_region(void* begin) {
  const auto removed = regions().extract(number_of(begin));
  insist(!removed || removed.mapped()->users == 0,
         "memory is given back while a packet or a copy uses it");
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent,
                                                hsa_status_t (*visit)(hsa_amd_memory_pool_t, void*),
                                                void* data) {
  return call([&] {
    for (const Pool pool : {Pool::device, Pool::group, Pool::host, Pool::arguments}) {
      if (owner_of(pool) == agent.handle)
        visit_unlocked(visit, hsa_amd_memory_pool_t{static_cast<std::uint64_t>(pool)}, data);
    }
  });
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t handle,
                                          hsa_amd_memory_pool_info_t attribute, void* value) {
  return call([&] {
    const auto pool = static_cast<Pool>(handle.handle);
    const bool is_global = pool != Pool::group;
    switch (attribute) {
      case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
        return answer(value, is_global ? HSA_AMD_SEGMENT_GLOBAL : HSA_AMD_SEGMENT_GROUP);
      case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
        return answer(value, is_global ? flags_of(pool) : 0);
      case HSA_AMD_MEMORY_POOL_INFO_SIZE:
        return answer(value, is_global ? kPoolBytes : kSharedBytes);
      case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
        return answer(value, is_global);
      case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
      case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
        return answer(value, kPageBytes);
      default:
        throw Refusal{HSA_STATUS_ERROR_INVALID_ARGUMENT};
    }
  });
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent, hsa_amd_memory_pool_t handle,
                                                hsa_amd_agent_memory_pool_info_t attribute,
                                                void* value) {
  return call([&] {
    refuse_unless(attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS);
    if (owner_of(static_cast<Pool>(handle.handle)) == agent.handle)
      return answer(value, HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
    answer(value, agent.handle == kGpu ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                                       : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
  });
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t handle, std::size_t bytes,
                                          std::uint32_t /*flags*/, void** memory) {
  return call([&] {
    const auto pool = static_cast<Pool>(handle.handle);
    refuse_unless(bytes > 0);
    refuse_unless(pool != Pool::group && bytes <= kPoolBytes, HSA_STATUS_ERROR_INVALID_ALLOCATION);
    const bool is_device = pool == Pool::device;
    refuse_unless(!is_device || bytes <= free_device_bytes(), HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    refuse_unless(*memory != MAP_FAILED, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    device_bytes_in_use += is_device ? bytes : 0;
    add_region({pool, static_cast<std::byte*>(*memory), bytes, is_device});
  });
}

hsa_status_t hsa_amd_memory_pool_free(void* memory) {
  return call([&] {
    const std::shared_ptr<Region> region = region_with(memory, 1);
    insist(region && region->begin == memory && region->pool < Pool::locked,
           "what is freed was not allocated");
    remove_region(memory);
    device_bytes_in_use -= region->pool == Pool::device ? region->bytes : 0;
    unmap_later(*region);
  });
}

hsa_status_t hsa_amd_agents_allow_access(std::uint32_t count, const hsa_agent_t* agents,
                                         const std::uint32_t* /*flags*/, const void* memory) {
  return call([&] {
    const std::shared_ptr<Region> region = region_with(memory, 1);
    refuse_unless(region && count > 0);
    region->is_open_to_gpu |=
        std::ranges::count(agents, agents + count, kGpu, &hsa_agent_t::handle) > 0;
  });
}

hsa_status_t hsa_amd_memory_lock(void* memory, std::size_t bytes, hsa_agent_t* /*agents*/,
                                 int /*agent_count*/, void** address_for_gpu) {
  return call([&] {
    refuse_unless(memory != nullptr && bytes > 0);
    const auto next = regions().lower_bound(number_of(memory));
    refuse_unless(!region_with(memory, 1) &&
                      (next == regions().end() || next->first >= number_of(memory) + bytes),
                  HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    const Region region{Pool::locked, static_cast<std::byte*>(memory), bytes};
    add_region(region);
    *address_for_gpu = for_gpu(region);
  });
}

hsa_status_t hsa_amd_memory_unlock(void* memory) {
  return call([&] {
    const std::shared_ptr<Region> region = region_with(memory, 1);
    if (region && region->pool == Pool::locked) remove_region(memory);
  });
}

hsa_status_t hsa_amd_pointer_info(const void* address, hsa_amd_pointer_info_t* info,
                                  void* (* /*allocate*/)(std::size_t),
                                  std::uint32_t* /*agent_count*/, hsa_agent_t** /*agents*/) {
  return call([&] {
    refuse_unless(address != nullptr && info->size > 0);
    hsa_amd_pointer_info_t whole{};
    whole.size =
        std::min<std::uint32_t>(info->size, sizeof whole);  // Older callers have less room.
    whole.type = HSA_EXT_POINTER_TYPE_UNKNOWN;
    if (const std::shared_ptr<Region> region = region_with(on_host(address), 1)) {
      whole.type =
          region->pool == Pool::locked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
      whole.agentBaseAddress = for_gpu(*region);
      whole.hostBaseAddress = owner_of(region->pool) == kCpu ? region->begin : nullptr;
      whole.sizeInBytes = region->bytes;
      whole.agentOwner = {owner_of(region->pool)};
    }
    std::memcpy(info, &whole, whole.size);
  });
}

hsa_status_t hsa_amd_memory_async_copy(void* to, hsa_agent_t to_agent, const void* from,
                                       hsa_agent_t from_agent, std::size_t bytes,
                                       std::uint32_t dependence_count,
                                       const hsa_signal_t* dependences, hsa_signal_t completion) {
  return call([&] {
    refuse_unless(to != nullptr && from != nullptr &&
                  (dependence_count == 0) == (dependences == nullptr));
    refuse_unless(completion.handle != 0, HSA_STATUS_ERROR_INVALID_SIGNAL);
    insist(bytes > 0, "a copy of no bytes never completes its signal");
    const std::array sides{side_of_copy(to, bytes), side_of_copy(from, bytes)};
    insist((to_agent.handle == kGpu || owner_of(sides[0]->pool) == kCpu) &&
               (from_agent.handle == kGpu || owner_of(sides[1]->pool) == kCpu),
           "a copy names the CPU as the agent of the GPU's memory");
    const auto signals = std::make_shared<NamedSignals>(dependences, dependence_count, completion);
    const bool fails = next_copy_fails();
    happens_before(signals.get());
    when_all_zero(signals, 0, [=] {
      run_on_own_thread([=] {
        shuffle(std::chrono::microseconds(2000));
        happens_after(signals.get());
        signals->start();
        if (!fails) {
          const Unlocked unlocked;
          std::memmove(on_host(to), on_host(from), bytes);
        }
        for (const auto& side : sides) --side->users;
        fails ? signals->fail() : signals->complete();
      });
    });
  });
}

// These two take any memory, and are done when they return.

hsa_status_t hsa_memory_copy(void* to, const void* from, std::size_t bytes) {
  std::memmove(on_host(to), on_host(from), bytes);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void* to, std::uint32_t value, std::size_t count) {
  std::fill_n(static_cast<std::uint32_t*>(to), count, value);
  return HSA_STATUS_SUCCESS;
}
