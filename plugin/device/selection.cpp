#include "device/selection.h"

#include <algorithm>
#include <optional>

#include "support/error.h"
#include "support/options.h"

namespace sluice {
namespace {

using backend::Backends;
using Programs = std::span<const Program* const>;

/// Returns `devices` if one of them can run one of the programs, and throws the reason if not.
Backends require_usable(Backends devices, Programs programs) {
  for (const auto& device : devices) {
    const auto runs = [&](const Program* program) { return program->has_image_for(*device); };
    if (std::ranges::any_of(programs, runs)) return devices;
  }
  if (!programs.empty()) static_cast<void>(programs.front()->image_for(*devices.front()));
  return devices;
}

Backends named_devices(BackendChoice choice, Programs programs) {
  const bool cuda = choice == BackendChoice::cuda;
  try {
    return require_usable(cuda ? backend::cuda_devices() : backend::host_devices(), programs);
  } catch (const Error& error) {
    throw Error("SLUICE_BACKEND=", cuda ? "cuda" : "host", " cannot be used: ", error.what());
  }
}

}  // namespace

void prepare_devices_for(const Program& program) {
  if (options().offload != OffloadPolicy::disabled && options().backend != BackendChoice::host &&
      program.targets(EM_CUDA)) {
    backend::start_cuda();
  }
}

Selection select_devices(Programs programs) {
  if (options().offload == OffloadPolicy::disabled) return {};
  if (options().backend != BackendChoice::automatic) {
    return {.devices = named_devices(options().backend, programs), .complaint = {}};
  }

  std::optional<Error> gpu_error;
  bool gpu_present = false;
  if (programs.empty() ||
      std::ranges::any_of(programs, [](const Program* p) { return p->targets(EM_CUDA); })) {
    try {
      Backends gpus = backend::cuda_devices();
      gpu_present = true;
      return {.devices = require_usable(std::move(gpus), programs), .complaint = {}};
    } catch (const Error& error) {
      gpu_error = error;
    }
  }
  try {
    return {.devices = require_usable(backend::host_devices(), programs),
            .complaint = gpu_present && gpu_error ? gpu_error->what() : ""};
  } catch (const Error& host_error) {
    const Error reason = gpu_error.value_or(host_error);
    if (reason.cause() == Error::Cause::unserved_feature) throw Error(reason);
    return {.devices = {}, .complaint = reason.what()};
  }
}

}  // namespace sluice
