// OpenMP's and LLVM's routines for allocating and pinning memory. libomp's allocators build on
// them.
#include <cstdlib>

#include "abi/exported.h"
#include "abi/routine.h"
#include "abi/runtime.h"
#include "backend/host/executing_device.h"

using sluice::backend::MemoryKind;
using namespace sluice::abi;  // NOLINT(google-build-using-namespace)

namespace {

void* allocate(const char* routine, std::size_t bytes, int number, MemoryKind kind) noexcept {
  return or_failure<void*>(routine, nullptr, [&]() -> void* {
    if (bytes == 0) return nullptr;
    sluice::Device* const device = Runtime::get().device_or_host(number);
    if (device == nullptr) return std::malloc(bytes);
    return Runtime::get().memory().allocate(*device, bytes, kind);
  });
}

void release(void* memory, int device) noexcept {
  sluice::or_fatal([&] {
    Runtime& runtime = Runtime::get();
    if (memory != nullptr) runtime.follow(device);
    if (memory == nullptr || runtime.memory().try_free(memory)) return;
    if (!runtime.is_host(device)) {
      throw sluice::Error("cannot free ", memory, ": it is not a live allocation of device ",
                          device);
    }
    std::free(memory);
  });
}

}  // namespace

SLUICE_EXPORT void* omp_target_alloc(std::size_t bytes, int device) noexcept {
  return allocate(__func__, bytes, device, MemoryKind::device);
}

SLUICE_EXPORT void* llvm_omp_target_alloc_device(std::size_t bytes, int device) noexcept {
  return allocate(__func__, bytes, device, MemoryKind::device);
}

SLUICE_EXPORT void* llvm_omp_target_alloc_host(std::size_t bytes, int device) noexcept {
  return allocate(__func__, bytes, device, MemoryKind::pinned);
}

SLUICE_EXPORT void* llvm_omp_target_alloc_shared(std::size_t bytes, int device) noexcept {
  return allocate(__func__, bytes, device, MemoryKind::shared);
}

SLUICE_EXPORT void omp_target_free(void* memory, int device) noexcept { release(memory, device); }

SLUICE_EXPORT void llvm_omp_target_free_device(void* memory, int device) noexcept {
  release(memory, device);
}

SLUICE_EXPORT void llvm_omp_target_free_host(void* memory, int device) noexcept {
  release(memory, device);
}

SLUICE_EXPORT void llvm_omp_target_free_shared(void* memory, int device) noexcept {
  release(memory, device);
}

SLUICE_EXPORT void* llvm_omp_target_lock_mem(void* memory, std::size_t bytes, int number) noexcept {
  return or_failure<void*>(__func__, nullptr, [&] {
    require_argument(memory != nullptr && bytes > 0, "the range is null or empty");
    if (sluice::Device* const device = Runtime::get().device_or_host(number)) {
      Runtime::get().memory().pin(*device, memory, bytes);
    }
    return memory;
  });
}

SLUICE_EXPORT void llvm_omp_target_unlock_mem(void* memory, int /*device*/) noexcept {
  sluice::or_fatal([&] { Runtime::get().memory().unpin(memory); });
}

// GPU kernels have their own. This one serves the host device, and gives null on the host.
SLUICE_EXPORT void* llvm_omp_target_dynamic_shared_alloc() noexcept {
  const auto place = sluice::backend::host::ExecutingDevice::current();
  return place ? place->team_memory.data() : nullptr;
}
