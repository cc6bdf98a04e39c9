// OpenMP's routines for asking about devices and pausing them.
#include <string_view>

#include "backend/host/executing_device.h"
#include "libomp/libomp.h"
#include "libomp/the_runtime.h"
#include "runtime/exported.h"
#include "runtime/process.h"
#include "runtime/routine.h"

using namespace sluice;  // NOLINT(google-build-using-namespace)

namespace {

constexpr int kInvalidDevice = -2;  // omp_invalid_device
constexpr int kAllDevices = -11;    // What libomp passes for omp_pause_resource_all.
constexpr const char* kHostId = "HOST";

}  // namespace

// libomp looks this up to answer omp_get_num_devices, omp_get_initial_device and
// omp_get_device_num.
SLUICE_EXPORT int __tgt_get_num_devices() noexcept {
  return or_fatal([] { return the_runtime().device_count(); });
}

SLUICE_EXPORT int omp_get_num_devices() noexcept { return __tgt_get_num_devices(); }

SLUICE_EXPORT int omp_get_initial_device() noexcept { return __tgt_get_num_devices(); }

SLUICE_EXPORT int omp_get_device_num() noexcept {
  const auto kernel = backend::host::ExecutingDevice::current();
  return kernel ? kernel->device : __tgt_get_num_devices();
}

// Clang answers this one itself, but flang does not.
SLUICE_EXPORT int omp_is_initial_device() noexcept {
  return backend::host::ExecutingDevice::current() ? 0 : 1;
}

SLUICE_EXPORT const char* omp_get_uid_from_device(int device) noexcept {
  return or_fatal([&]() -> const char* {
    Runtime& runtime = the_runtime();
    if (runtime.is_initial_device(device)) return kHostId;
    return runtime.is_device(device) ? runtime.description(device).unique_id.c_str() : nullptr;
  });
}

SLUICE_EXPORT int omp_get_device_from_uid(const char* id) noexcept {
  for (int device = 0; id != nullptr && device <= omp_get_initial_device(); ++device) {
    if (std::string_view(id) == omp_get_uid_from_device(device)) return device;
  }
  return kInvalidDevice;
}

// libomp tells the offload runtime of every pause but the host's own.
SLUICE_EXPORT int omp_pause_resource(int kind, int device) noexcept {
  or_fatal([&] {
    Runtime& runtime = the_runtime();
    if (runtime.is_initial_device(device) && process::may_wait_at_exit()) runtime.stop_threads();
  });
  return libomp().pause_resource(kind, device);
}

// What libomp calls to pause devices. A hard pause keeps the program's data too: OpenMP
// allows that, and programs from LLVM's runtime, which cannot pause, expect it.
SLUICE_EXPORT int tgt_pause_resource(int /*kind*/, int device) noexcept {
  return or_failure("omp_pause_resource", kRoutineFailed, [&] {
    the_runtime().pause(device == kAllDevices ? std::nullopt : std::optional(device));
    return 0;
  });
}
