#pragma once

#include <cstdint>

#include "clang/constructs.h"
#include "support/error.h"

namespace sluice {

/// `__tgt_kernel_arguments`. Clang 18 to 22 pass version 3. The kernels of version 2 take no launch
/// environment, and version 1 also ends after the trip count.
struct KernelArguments {
  std::uint32_t version;
  std::int32_t count;
  void** bases;
  void** begins;
  const std::int64_t* sizes;
  const std::int64_t* types;
  const char* const* names;
  const Mapper* mappers;
  std::uint64_t trip_count;
  std::uint64_t flags;
  backend::Dimensions teams;
  backend::Dimensions threads;
  std::uint32_t shared_bytes;

  [[nodiscard]] bool nowait() const { return version > 1 && (flags & 0x1U) != 0; }

  [[nodiscard]] MapArguments list() const {
    return {count, bases, begins, sizes, types, names, mappers};
  }

  /// The entry points repeat the first dimension of teams and threads, for version 1.
  [[nodiscard]] LaunchRequest request(std::int32_t first_teams, std::int32_t first_threads) const {
    if (version > 3) {
      fatal(concat("kernel arguments of version ", version,
                   " are not supported; use clang 19 or 22"));
    }
    if (version < 2) return old_request_for(first_teams, first_threads, trip_count);
    LaunchRequest request = request_for(teams, threads, trip_count);
    request.shared_bytes = shared_bytes;
    request.takes_environment = version == 3;
    return request;
  }
};
static_assert(sizeof(KernelArguments) == 104);

}  // namespace sluice
