#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "backend/backend.h"
#include "support/options.h"

namespace sluice::backend {

using Backends = std::vector<std::unique_ptr<Backend>>;

/// A kind of device, and how to find those that the machine has.
struct Platform {
  BackendChoice choice;
  const char* name;  // As SLUICE_BACKEND has it.
  unsigned elf_machine;
  /// Null if there is no driver. One shuts down in an exit handler, so only static objects that are
  /// constructed after this call can offload in their destructors.
  void (*start_driver)() noexcept;
  /// Throws, saying why, if there are none.
  Backends (*find_devices)();
};

/// In order of preference. The last is the host, which always has four devices.
std::span<const Platform> platforms();

// These two tell a device's driver, and its direct users, from the rest of the process.
/// Takes the name of a shared library without its folder.
bool is_driver_file(std::string_view file);
bool is_driver_function(std::string_view name);

Backends host_devices();
Backends cuda_devices();
void start_cuda() noexcept;

}  // namespace sluice::backend
