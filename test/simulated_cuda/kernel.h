#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

/// Runs x86_64 code as a kernel. Nothing here needs the lock.
namespace simulated {

using Code = void (*)();

/// `__omp_rtl_device_environment`, in which the runtime tells a GPU's OpenMP library where it is.
struct DeviceEnvironment {
  std::uint32_t debug_kind;
  std::uint32_t device_count;
  std::uint32_t device_number;
  std::uint32_t dynamic_shared_bytes;
  std::uint64_t unread[4];  // NOLINT(modernize-avoid-c-arrays)
};

inline constexpr std::size_t kMostArgumentWords = 512;

/// Calls `code` once, for it makes its own teams. Throws if it crashes.
void run_kernel(Code code, std::span<void* const> arguments, std::size_t shared_bytes,
                const DeviceEnvironment& environment);

/// What the loaded `twin` is to call in place of that import. Null for most.
Code device_library_function(std::string_view name, void* twin);

}  // namespace simulated
