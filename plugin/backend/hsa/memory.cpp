#include "backend/hsa/memory.h"

#include <algorithm>
#include <iterator>

#include "support/error.h"
#include "support/options.h"

namespace sluice::backend::hsa {
namespace {

hsa_amd_pointer_info_t pointer_info(const void* pointer) {
  hsa_amd_pointer_info_t answer{};
  answer.size = sizeof answer;
  if (api().hsa_amd_pointer_info(const_cast<void*>(pointer), &answer, nullptr, nullptr, nullptr) !=
      HSA_STATUS_SUCCESS) {
    answer.type = HSA_EXT_POINTER_TYPE_UNKNOWN;
  }
  return answer;
}

/// How far into the allocation the pointer leads.
std::size_t offset_in(const hsa_amd_pointer_info_t& range, const void* pointer) {
  const std::size_t on_host = address_of(pointer) - address_of(range.hostBaseAddress);
  return on_host < range.sizeInBytes ? on_host
                                     : address_of(pointer) - address_of(range.agentBaseAddress);
}

}  // namespace

void* Memory::allocate(std::size_t bytes, MemoryKind kind, const Gpu& gpu, std::size_t device) {
  const bool is_hosts = kind != MemoryKind::device;
  void* const memory = allocate_from(is_hosts ? agents_.host_memory : gpu.memory, bytes, is_hosts);
  if (memory == nullptr) return nullptr;
  const std::lock_guard lock(mutex_);
  allocations_[address_of(memory)] = {
      {kind, bytes, device}, is_hosts ? agents_.cpu : gpu.agent, static_cast<std::byte*>(memory)};
  return memory;
}

std::byte* Memory::allocate_for_arguments(std::size_t bytes) const {
  void* const memory = allocate_from(agents_.argument_memory, bytes, true);
  if (memory == nullptr)
    throw Error(Error::Cause::out_of_memory, "there is no memory for a kernel's arguments");
  return static_cast<std::byte*>(memory);
}

void* Memory::allocate_from(hsa_amd_memory_pool_t pool, std::size_t bytes, bool is_hosts) const {
  void* memory = nullptr;
  const hsa_status_t status = api().hsa_amd_memory_pool_allocate(pool, bytes, 0, &memory);
  // An allocation is "invalid" if it is larger than the whole pool.
  if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES || status == HSA_STATUS_ERROR_INVALID_ALLOCATION)
    return nullptr;
  check(status, "allocating memory");
  if (!is_hosts) return memory;
  std::vector<hsa_agent_t> all;
  std::ranges::transform(agents_.gpus, std::back_inserter(all), &Gpu::agent);
  if (api().hsa_amd_agents_allow_access(static_cast<std::uint32_t>(all.size()), all.data(), nullptr,
                                        memory) == HSA_STATUS_SUCCESS) {
    return memory;
  }
  api().hsa_amd_memory_pool_free(memory);
  return nullptr;
}

void Memory::free(void* memory) noexcept {
  std::unique_lock lock(mutex_);
  allocations_.erase(address_of(memory));
  lock.unlock();
  api().hsa_amd_memory_pool_free(memory);
}

bool Memory::try_pin(void* memory, std::size_t bytes) {
  void* for_gpus = nullptr;
  if (classify(memory) ||
      api().hsa_amd_memory_lock(memory, bytes, nullptr, 0, &for_gpus) != HSA_STATUS_SUCCESS) {
    return false;
  }
  const std::lock_guard lock(mutex_);
  allocations_[address_of(memory)] = {
      {.kind = MemoryKind::pinned, .bytes_left = bytes, .is_only_for_copies = for_gpus != memory},
      agents_.cpu,
      static_cast<std::byte*>(for_gpus)};
  return true;
}

void Memory::unpin(void* memory) noexcept {
  std::unique_lock lock(mutex_);
  allocations_.erase(address_of(memory));
  lock.unlock();
  api().hsa_amd_memory_unlock(memory);
}

std::size_t Memory::bytes_in_use(const Gpu& gpu) {
  std::size_t bytes = 0;
  const std::lock_guard lock(mutex_);
  for (const auto& [address, each] : allocations_) {
    if (each.owner.handle == gpu.agent.handle) bytes += each.memory.bytes_left;
  }
  return bytes;
}

std::optional<Memory::Allocation> Memory::find_own(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto next = allocations_.upper_bound(address_of(pointer));
  if (next == allocations_.begin()) return std::nullopt;
  auto [begin, part] = *std::prev(next);
  const std::size_t offset = address_of(pointer) - begin;
  if (offset >= part.memory.bytes_left) return std::nullopt;
  part.memory.bytes_left -= offset;
  part.for_gpus += offset;
  return part;
}

std::optional<KnownMemory> Memory::classify(const void* pointer) {
  if (const auto own = find_own(pointer)) return own->memory;
  const hsa_amd_pointer_info_t range = pointer_info(pointer);
  if (range.type == HSA_EXT_POINTER_TYPE_UNKNOWN || range.type == HSA_EXT_POINTER_TYPE_LOCKED)
    return std::nullopt;
  const std::size_t left =
      range.sizeInBytes - std::min(offset_in(range, pointer), range.sizeInBytes);
  const auto owner = std::ranges::find(agents_.gpus, range.agentOwner.handle,
                                       [](const Gpu& gpu) { return gpu.agent.handle; });
  if (owner == agents_.gpus.end()) return KnownMemory{MemoryKind::pinned, left};
  const auto ordinal = static_cast<std::size_t>(owner - agents_.gpus.begin());
  return KnownMemory{MemoryKind::device, left, ordinal * options().split_gpu};
}

Memory::Side Memory::side_of(const void* pointer, const Gpu& gpu) {
  if (const auto own = find_own(pointer)) return {own->for_gpus, own->owner};
  const hsa_amd_pointer_info_t range = pointer_info(pointer);
  return {static_cast<std::byte*>(const_cast<void*>(pointer)),
          range.type == HSA_EXT_POINTER_TYPE_UNKNOWN ? gpu.agent : range.agentOwner};
}

}  // namespace sluice::backend::hsa
