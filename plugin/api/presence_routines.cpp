// OpenMP's routines that ask about, or add to, what a device can use of the host's memory.
#include "device/run_ahead.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "runtime/routine.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

DataEnvironment& data_of(int device) {
  require_argument(!the_runtime().is_host(device), "the host has no device memory");
  return the_runtime().target(device).data();
}

}  // namespace

SLUICE_EXPORT void* omp_get_mapped_ptr(const void* host, int device) noexcept {
  return or_fatal([&]() -> void* {
    Runtime& runtime = the_runtime();
    if (runtime.is_host(device)) return const_cast<void*>(host);
    run_ahead::wait();
    return runtime.is_device(device) ? runtime.target(device).data().hand_out(host) : nullptr;
  });
}

SLUICE_EXPORT int omp_target_is_present(const void* host, int device) noexcept {
  const bool is_present = or_fatal([&] {
    Runtime& runtime = the_runtime();
    if (runtime.is_host(device)) return host != nullptr;
    return runtime.is_device(device) && runtime.target(device).data().is_present(host);
  });
  return is_present ? 1 : 0;
}

SLUICE_EXPORT int omp_target_is_accessible(const void* memory, std::size_t bytes,
                                           int device) noexcept {
  const bool accessible = or_fatal([&] {
    Runtime& runtime = the_runtime();
    if (memory == nullptr) return false;
    if (runtime.is_host(device)) return true;
    if (!runtime.is_device(device)) return false;
    if (runtime.description(device).can_use_host_memory) return true;
    const auto known = runtime.target(device).device().backend().classify(memory);
    return known && !known->is_only_for_copies && bytes <= known->bytes_left;
  });
  return accessible ? 1 : 0;
}

SLUICE_EXPORT int omp_target_associate_ptr(const void* host, const void* memory, std::size_t bytes,
                                           std::size_t offset, int device) noexcept {
  return or_failure(__func__, kRoutineFailed, [&] {
    require_argument(host != nullptr && memory != nullptr, "a pointer is null");
    require_argument(bytes <= PTRDIFF_MAX, "the size is negative");
    Device* const user = the_runtime().device_or_host(device);
    const auto known = user != nullptr ? user->backend().classify(memory) : std::nullopt;
    if (const Device* const owner = known ? user->unreachable_owner(*known) : nullptr) {
      throw Error(Error::Cause::bad_argument, "the device pointer is memory of device ",
                  owner->number(), ", which device ", device, " cannot reach");
    }
    data_of(device).associate(host, static_cast<const std::byte*>(memory) + offset, bytes);
    return 0;
  });
}

SLUICE_EXPORT int omp_target_disassociate_ptr(const void* host, int device) noexcept {
  return or_failure(__func__, kRoutineFailed, [&] {
    data_of(device).disassociate(host);
    return 0;
  });
}
