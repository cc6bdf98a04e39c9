#pragma once

#include <cstdint>

#include "clang/map_arguments.h"
#include "device/kernel.h"
#include "libomp/libomp.h"

// Target regions and data constructs, whichever entry point they came through.
// An error ends the process with a message that names the construct.
namespace sluice {

struct ConstructCall {
  Location location;
  std::int64_t device;  // -1 for the default one.
  bool nowait;          // The call is made by a target task's entry.
  MapArguments list;
  const void* caller;  // The entry point's return address.
};

enum class DataAction { enter, exit, update };

void move_data(DataAction action, const ConstructCall& call) noexcept;

/// Returns 0 if the region went to a device; otherwise the caller runs it on the host.
int run_region(const ConstructCall& call, const void* region, LaunchRequest request) noexcept;

/// The clauses as compilers pass them, with a negative number where there is no such construct.
LaunchRequest request_for(backend::Dimensions teams, backend::Dimensions threads,
                          std::uint64_t trip_count);
/// The request for the one-dimensional clauses of clang 15 and before.
LaunchRequest old_request_for(std::int32_t teams, std::int32_t threads, std::uint64_t trip_count);

}  // namespace sluice
