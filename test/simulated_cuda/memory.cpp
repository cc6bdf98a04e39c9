#include "memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <deque>
#include <map>

#include "capture.h"
#include "device.h"

namespace simulated {
namespace {

enum class Kind { device, managed, pinned, registered, variable, freed };

struct Allocation {
  [[nodiscard]] bool is_on_host() const { return kind == Kind::pinned || kind == Kind::registered; }

  CUdeviceptr begin;
  std::size_t bytes;
  Kind kind;
  Context* context;
};

// The addresses of so many freed allocations stay out of use, so that to touch one is a fault.
constexpr std::size_t kFreedKept = 256;

auto& allocations() { return lasting<std::map<CUdeviceptr, Allocation>>(); }
std::size_t device_bytes_in_use = 0;

Allocation* allocation_at(CUdeviceptr address) {
  auto next = allocations().upper_bound(address);
  if (next == allocations().begin()) return nullptr;
  Allocation& before = (--next)->second;
  return address - before.begin < before.bytes ? &before : nullptr;
}

std::size_t free_device_bytes() {
  std::size_t used = device_bytes_in_use;
  for (const Context& context : Context::all()) used += context.stream_bytes();
  return kMemoryBytes - std::min(used, kMemoryBytes);
}

/// Pages cost nothing until they are touched.
void* map_pages(void* place, std::size_t bytes, int protection) {
  const int flags =
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place != nullptr ? MAP_FIXED : 0);
  void* const pages = mmap(place, bytes, protection, flags, -1, 0);
  require(pages != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
  return pages;
}

CUdeviceptr allocate(std::size_t bytes, Kind kind) {
  Context& context = Context::current();
  require_safe_beside_captures();
  context.require_healthy();
  require(bytes > 0);
  require(bytes <= (kind == Kind::device ? free_device_bytes() : kMemoryBytes),
          CUDA_ERROR_OUT_OF_MEMORY);
  const CUdeviceptr begin = address_of(map_pages(nullptr, bytes, PROT_READ | PROT_WRITE));
  allocations()[begin] = {begin, bytes, kind, &context};
  if (kind == Kind::device) device_bytes_in_use += bytes;
  return begin;
}

/// Waits for the device, as everything does that takes memory away from it.
Allocation& allocation_to_end(CUdeviceptr begin, std::initializer_list<Kind> kinds,
                              CUresult otherwise) {
  const auto find = [&]() -> Allocation& {
    Allocation* const found = allocation_at(begin);
    require(found != nullptr && found->begin == begin && std::ranges::count(kinds, found->kind) > 0,
            otherwise);
    return *found;
  };
  require_safe_beside_captures();
  find().context->wait_for_all();
  return find();
}

void release(CUdeviceptr begin, std::initializer_list<Kind> kinds) {
  if (begin == 0) return;
  Allocation& allocation = allocation_to_end(begin, kinds, CUDA_ERROR_INVALID_VALUE);
  if (allocation.kind == Kind::device) device_bytes_in_use -= allocation.bytes;
  allocation.kind = Kind::freed;
  map_pages(pointer_to(begin), allocation.bytes, PROT_NONE);
  auto& freed = lasting<std::deque<CUdeviceptr>>();
  freed.push_back(begin);
  if (freed.size() <= kFreedKept) return;
  munmap(pointer_to(freed.front()), allocations().extract(freed.front()).mapped().bytes);
  freed.pop_front();
}

const Allocation* live_allocation_at(CUdeviceptr address) {
  const Allocation* const found = allocation_at(address);
  return found != nullptr && found->kind != Kind::freed ? found : nullptr;
}

template <class T>
void answer(void* place, T value) {
  *static_cast<T*>(place) = value;
}

/// Of ordinary host memory, most attributes are zero.
void describe(CUdeviceptr address, CUpointer_attribute attribute, void* place) {
  const Allocation* const found = live_allocation_at(address);
  const Allocation known = found != nullptr ? *found : Allocation{0, 0, Kind::freed, nullptr};
  const unsigned type = known.is_on_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return answer(place, found != nullptr ? known.context->handle() : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return answer(place, found != nullptr ? type : 0U);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return answer(place, found != nullptr ? address : 0);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return answer(place, known.kind == Kind::managed ? 1U : 0U);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return answer(place, found != nullptr ? 0 : int{CU_DEVICE_INVALID});
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return answer(place, known.begin);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return answer(place, known.bytes);
    default:
      throw Failure{CUDA_ERROR_NOT_SUPPORTED};
  }
}

}  // namespace

bool is_pageable(CUdeviceptr address, std::size_t bytes) {
  require(address != 0);
  const Allocation* const found = allocation_at(address);
  if (found == nullptr) return true;
  require(found->kind != Kind::freed && bytes <= found->bytes - (address - found->begin));
  return false;
}

bool is_on_device(CUdeviceptr address) {
  const Allocation* const found = allocation_at(address);
  return found != nullptr && (found->kind == Kind::device || found->kind == Kind::variable);
}

void add_variable(const void* variable, std::size_t bytes, Context& context) {
  allocations()[address_of(variable)] = {address_of(variable), bytes, Kind::variable, &context};
}

void remove_variable(const void* variable) { allocations().erase(address_of(variable)); }

}  // namespace simulated

using namespace simulated;

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  return call([&] { *address = allocate(bytes, Kind::device); });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, std::size_t bytes, unsigned /*flags*/) {
  return call([&] { *address = allocate(bytes, Kind::managed); });
}

CUresult cuMemHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return call([&] { *memory = pointer_to(allocate(bytes, Kind::pinned)); });
}

CUresult cuMemAllocHost(void** memory, std::size_t bytes) {
  return cuMemHostAlloc(memory, bytes, 0);
}

CUresult cuMemFree(CUdeviceptr address) {
  return call([&] {
    Context::current();
    release(address, {Kind::device, Kind::managed});
  });
}

CUresult cuMemFreeHost(void* memory) {
  return call([&] { release(address_of(memory), {Kind::pinned}); });
}

CUresult cuMemHostRegister(void* memory, std::size_t bytes, unsigned /*flags*/) {
  return call([&] {
    Context& context = Context::current();
    require_safe_beside_captures();
    require(memory != nullptr && bytes > 0);
    const CUdeviceptr begin = address_of(memory);
    const auto next = allocations().lower_bound(begin);
    require(allocation_at(begin) == nullptr &&
                (next == allocations().end() || next->first - begin >= bytes),
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    allocations()[begin] = {begin, bytes, Kind::registered, &context};
  });
}

CUresult cuMemHostUnregister(void* memory) {
  return call([&] {
    Context::current();
    allocation_to_end(address_of(memory), {Kind::registered},
                      CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    allocations().erase(address_of(memory));
  });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned /*flags*/) {
  return cuPointerGetAttribute(address, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, address_of(memory));
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  return call([&] {
    Context::current();
    *free = free_device_bytes();
    *total = kMemoryBytes;
  });
}

CUresult cuMemGetAddressRange(CUdeviceptr* begin, std::size_t* bytes, CUdeviceptr address) {
  return call([&] {
    Context::current();
    const Allocation* const found = live_allocation_at(address);
    require(found != nullptr, CUDA_ERROR_NOT_FOUND);
    if (begin != nullptr) *begin = found->begin;
    if (bytes != nullptr) *bytes = found->bytes;
  });
}

CUresult cuPointerGetAttribute(void* place, CUpointer_attribute attribute, CUdeviceptr address) {
  return call([&] {
    require(live_allocation_at(address) != nullptr);
    describe(address, attribute, place);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** places,
                                CUdeviceptr address) {
  return call([&] {
    for (unsigned i = 0; i < count; ++i) describe(address, attributes[i], places[i]);
  });
}
