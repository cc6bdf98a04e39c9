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
  const char* name;   // As SLUICE_BACKEND has it.
  const char* title;  // As in "a CUDA device".
  unsigned elf_machine;
  /// Null if there is no driver. One shuts down in an exit handler, so only static objects that are
  /// constructed after this call can offload in their destructors.
  void (*start_driver)() noexcept;
  /// Throws, saying why, if there are none.
  Backends (*find_devices)();
  /// If it is used only where SLUICE_BACKEND names it, what to tell a program that needs it.
  const char* why_not_automatic = nullptr;

  [[nodiscard]] bool is_allowed() const {
    return options().backend == choice ||
           (options().backend == BackendChoice::automatic && why_not_automatic == nullptr);
  }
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
Backends hsa_devices();
void start_hsa() noexcept;

}  // namespace sluice::backend
