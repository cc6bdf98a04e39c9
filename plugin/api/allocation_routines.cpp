// OpenMP's and LLVM's routines for allocating and pinning memory. libomp's allocators build on
// them.
#include <cstdlib>

#include "backend/host/executing_device.h"
#include "check/construct.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "runtime/routine.h"

using sluice::backend::MemoryKind;
using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

void* allocate(const char* routine, std::size_t bytes, int number, MemoryKind kind) noexcept {
  return or_failure<void*>(routine, nullptr, [&]() -> void* {
    if (bytes == 0) return nullptr;
    Device* const device = the_runtime().device_or_host(number);
    if (device == nullptr) return std::malloc(bytes);
    return the_runtime().memory().allocate(*device, bytes, kind);
  });
}

void release(const char* routine, void* memory, int device) noexcept {
  or_fatal([&] {
    const check::Construct checked({routine}, false);
    Runtime& runtime = the_runtime();
    if (memory != nullptr) runtime.follow(device);
    if (memory == nullptr || runtime.memory().try_free(memory)) return;
    if (!runtime.is_host(device)) {
      throw Error("cannot free ", memory, ": it is not a live allocation of device ", device);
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

SLUICE_EXPORT void omp_target_free(void* memory, int device) noexcept {
  release(__func__, memory, device);
}

SLUICE_EXPORT void llvm_omp_target_free_device(void* memory, int device) noexcept {
  release(__func__, memory, device);
}

SLUICE_EXPORT void llvm_omp_target_free_host(void* memory, int device) noexcept {
  release(__func__, memory, device);
}

SLUICE_EXPORT void llvm_omp_target_free_shared(void* memory, int device) noexcept {
  release(__func__, memory, device);
}

SLUICE_EXPORT void* llvm_omp_target_lock_mem(void* memory, std::size_t bytes, int number) noexcept {
  return or_failure<void*>(__func__, nullptr, [&] {
    require_argument(memory != nullptr && bytes > 0, "the range is null or empty");
    if (Device* const device = the_runtime().device_or_host(number)) {
      the_runtime().memory().pin(*device, memory, bytes);
    }
    return memory;
  });
}

SLUICE_EXPORT void llvm_omp_target_unlock_mem(void* memory, int /*device*/) noexcept {
  or_fatal([&] { the_runtime().memory().unpin(memory); });
}

// GPU kernels have their own. This one serves the host device, and gives null on the host.
SLUICE_EXPORT void* llvm_omp_target_dynamic_shared_alloc() noexcept {
  const auto kernel = backend::host::ExecutingDevice::current();
  return kernel ? kernel->team_memory.data() : nullptr;
}
