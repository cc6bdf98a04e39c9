#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "../../plugin/device/environments.h"

/// Runs x86_64 code as a kernel. Nothing here needs the lock.
namespace simulated {

using Code = void (*)();

using sluice::DeviceEnvironment;

inline constexpr std::size_t kMostArgumentWords = 512;

/// Returns the signal with which `run` has crashed, or zero.
[[nodiscard]] int run_as_kernel(const std::function<void()>& run);

/// Calls `code` once, for it makes its own teams. Returns as `run_as_kernel` does.
[[nodiscard]] int run_kernel(Code code, std::span<void* const> arguments, std::size_t shared_bytes,
                             const DeviceEnvironment& environment);

/// What the loaded `twin` is to call in place of that import. Null for most.
Code device_library_function(std::string_view name, void* twin);

}  // namespace simulated
