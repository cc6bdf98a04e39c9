// OpenMP's device information and device memory routines.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "abi/exported.h"
#include "abi/runtime.h"
#include "backend/host/executing_device.h"
#include "device/transfer.h"

using sluice::or_fatal;
using sluice::Submission;
using sluice::abi::Runtime;
using sluice::backend::MemoryKind;

namespace {

constexpr int kFailure = -1;
constexpr std::size_t kLargestHop = std::size_t{16} << 20;

void* allocate(std::size_t bytes, int device, MemoryKind kind) noexcept {
  return or_fatal([&]() -> void* {
    Runtime& runtime = Runtime::get();
    if (bytes == 0) return nullptr;
    if (runtime.is_host(device)) return std::malloc(bytes);
    return runtime.is_device(device) ? runtime.target(device).allocate(bytes, kind) : nullptr;
  });
}

void release(void* memory, int device) noexcept {
  or_fatal([&] {
    if (memory == nullptr) return;
    if (Runtime::get().is_host(device)) {
      std::free(memory);
    } else {
      Runtime::get().target(device).free(memory);
    }
  });
}

void* mapped_pointer(const void* host, int device) noexcept {
  return or_fatal([&]() -> void* {
    Runtime& runtime = Runtime::get();
    if (runtime.is_host(device)) return const_cast<void*>(host);
    return runtime.is_device(device) ? runtime.target(device).data().translate(host) : nullptr;
  });
}

void copy(std::byte* to, int to_device, std::byte* from, int from_device, std::size_t bytes) {
  Runtime& runtime = Runtime::get();
  const bool to_host = runtime.is_host(to_device);
  const bool from_host = runtime.is_host(from_device);
  if (to_host && from_host) {
    std::memmove(to, from, bytes);
    return;
  }
  if (!to_host && !from_host && to_device != from_device) {
    // Through the host, since one device need not be able to reach the other.
    std::vector<std::byte> between(std::min(bytes, kLargestHop));
    for (std::size_t done = 0; done < bytes; done += between.size()) {
      const std::size_t part = std::min(between.size(), bytes - done);
      copy(between.data(), runtime.device_count(), from + done, from_device, part);
      copy(to + done, to_device, between.data(), runtime.device_count(), part);
    }
    return;
  }
  Submission submission(runtime.target(to_host ? from_device : to_device).device(),
                        Submission::Mode::blocking);
  if (to_host) {
    download(submission, {.host = to, .device = from, .bytes = bytes, .attached = {}});
  } else if (from_host) {
    upload(submission, {.host = from, .device = to, .bytes = bytes, .attached = {}});
  } else {
    submission.stream()->submit(
        [&](sluice::backend::Queue& queue) { queue.copy(to, from, bytes); });
  }
  submission.finish();
}

}  // namespace

// libomp answers the three routines below by looking this one up.
SLUICE_EXPORT int __tgt_get_num_devices() noexcept {
  return or_fatal([] { return Runtime::get().device_count(); });
}

SLUICE_EXPORT int omp_get_num_devices() noexcept { return __tgt_get_num_devices(); }

SLUICE_EXPORT int omp_get_initial_device() noexcept { return __tgt_get_num_devices(); }

SLUICE_EXPORT int omp_get_device_num() noexcept {
  const std::optional<int> device = sluice::backend::host::ExecutingDevice::current();
  return device ? *device : __tgt_get_num_devices();
}

SLUICE_EXPORT void* omp_target_alloc(std::size_t bytes, int device) noexcept {
  return allocate(bytes, device, MemoryKind::device);
}

SLUICE_EXPORT void* llvm_omp_target_alloc_device(std::size_t bytes, int device) noexcept {
  return allocate(bytes, device, MemoryKind::device);
}

SLUICE_EXPORT void* llvm_omp_target_alloc_host(std::size_t bytes, int device) noexcept {
  return allocate(bytes, device, MemoryKind::pinned);
}

SLUICE_EXPORT void* llvm_omp_target_alloc_shared(std::size_t bytes, int device) noexcept {
  return allocate(bytes, device, MemoryKind::shared);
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

SLUICE_EXPORT void* omp_get_mapped_ptr(const void* host, int device) noexcept {
  return mapped_pointer(host, device);
}

SLUICE_EXPORT int omp_target_is_present(const void* host, int device) noexcept {
  return mapped_pointer(host, device) != nullptr ? 1 : 0;
}

SLUICE_EXPORT int omp_target_memcpy(void* to, const void* from, std::size_t bytes,
                                    std::size_t to_offset, std::size_t from_offset, int to_device,
                                    int from_device) noexcept {
  return or_fatal([&] {
    Runtime& runtime = Runtime::get();
    for (const int device : {to_device, from_device}) {
      if (!runtime.is_host(device) && !runtime.is_device(device)) return kFailure;
    }
    if (bytes == 0) return 0;
    if (to == nullptr || from == nullptr) return kFailure;
    copy(static_cast<std::byte*>(to) + to_offset, to_device,
         static_cast<std::byte*>(const_cast<void*>(from)) + from_offset, from_device, bytes);
    return 0;
  });
}
