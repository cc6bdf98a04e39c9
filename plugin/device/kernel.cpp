#include "device/kernel.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

#include "device/environments.h"
#include "support/error.h"

namespace sluice {
namespace {

using Mode = KernelTraits::Mode;

std::uint32_t or_zero(std::int32_t value) { return static_cast<std::uint32_t>(std::max(value, 0)); }

std::uint64_t divide_up(std::uint64_t total, std::uint64_t part) {
  return (total / part) + (total % part == 0 ? 0 : 1);
}

backend::Dimensions at_least_one(backend::Dimensions dimensions) {
  for (std::uint32_t& extent : dimensions) extent = std::max(extent, 1U);
  return dimensions;
}

// A kernel from clang 17 or before has no traits to read, but does have OpenMP's runtime inside.
Mode mode_of(const Kernel& kernel, const LaunchRequest& request) {
  const Mode recorded = kernel.traits.mode;
  const bool is_old = request.environment_place == EnvironmentPlace::none;
  return recorded == Mode::bare && is_old ? Mode::spmd : recorded;
}

std::uint64_t choose_threads(const Kernel& kernel, const LaunchRequest& request,
                             const backend::GridLimits& device, const UserLimits& user) {
  assert(device.usual_threads > 0 && device.usual_teams > 0);
  const KernelTraits& traits = kernel.traits;
  const Mode mode = mode_of(kernel, request);
  std::uint64_t most = std::min(device.max_threads, kernel.function.max_threads);
  if (traits.max_threads > 0) most = std::min<std::uint64_t>(most, traits.max_threads);
  if (request.threads[0] > 0) {
    // A generic kernel gives one warp to the team's sequential thread.
    const std::uint64_t extra = mode == Mode::generic ? device.warp_size : 0;
    return std::min(request.threads[0] + extra, most);
  }
  most = std::min(most, user.threads.value_or(most));
  std::uint64_t threads = std::max<std::uint64_t>(device.usual_threads, traits.min_threads);
  if (mode == Mode::spmd && request.teams[0] == 0 && request.trip_count > 0) {
    // LLVM spreads a short loop over many small teams. Fewer and full teams measure faster.
    constexpr std::uint64_t kLeastOfLlvm = 32;  // Even on a GPU with larger warps.
    const std::uint64_t enough =
        user.rule == GeometryRule::llvm
            ? std::max(std::bit_ceil(divide_up(request.trip_count, device.usual_teams)),
                       kLeastOfLlvm)
            : divide_up(std::min(request.trip_count, threads), device.warp_size) * device.warp_size;
    threads = std::min(threads, enough);
  }
  return std::min(threads, most);
}

/// Teams take turns at a loop's chunks, which have one iteration for each thread.
std::uint64_t teams_by_occupancy(const Kernel& kernel, std::uint64_t chunks,
                                 std::uint64_t threads) {
  // Further teams would start only when these have ended, and leave the device partly idle.
  const std::uint64_t resident =
      std::max<std::uint64_t>(kernel.function.resident_threads / threads, 1);
  if (!kernel.traits.reduces_across_teams()) return std::min(chunks, resident);
  // Each team adds a step to a reduction, so it gets the fewest that need no further turn.
  return divide_up(chunks, divide_up(chunks, resident));
}

std::uint64_t choose_teams(const Kernel& kernel, const LaunchRequest& request,
                           std::uint64_t threads, const backend::GridLimits& device,
                           const UserLimits& user) {
  if (request.teams[0] > 0) return request.teams[0];
  const Mode mode = mode_of(kernel, request);
  const std::uint64_t most = user.teams.value_or(device.usual_teams);
  if (request.trip_count == 0) return most;
  if (mode == Mode::spmd_no_loop) return divide_up(request.trip_count, threads);
  if (mode != Mode::spmd) return std::min(request.trip_count, most);
  const std::uint64_t chunks = divide_up(request.trip_count, threads);
  if (user.rule == GeometryRule::llvm || user.teams || kernel.function.resident_threads == 0)
    return std::min(chunks, most);
  return teams_by_occupancy(kernel, chunks, threads);
}

}  // namespace

KernelTraits KernelTraits::parse(std::span<const std::byte> environment) {
  const Compilers compilers =
      Compilers().with(&CompilerAbi::kernel_environment_bytes, environment.size());
  KernelEnvironment read{};
  if (environment.size() < sizeof read || compilers.empty()) {
    throw Error("a kernel's environment has an unknown layout of ", environment.size(), " bytes; ",
                kUseServedCompiler);
  }
  const bool is_from_clang_23 = compilers.common(&CompilerAbi::release) == 23U;
  std::memcpy(&read, environment.data(), sizeof read);
  const Mode mode{read.mode};
  if (mode > Mode::generic_spmd && mode != Mode::spmd_no_loop) {
    throw Error("a kernel has the unknown execution mode ", static_cast<int>(read.mode));
  }
  return {.mode = mode,
          .min_threads = or_zero(read.min_threads),
          .max_threads = or_zero(read.max_threads),
          .record_bytes = or_zero(read.reduction_record_bytes),
          .records = is_from_clang_23 ? 1 : or_zero(read.reduction_records),
          .is_from_clang_23 = is_from_clang_23};
}

std::size_t Kernel::reduction_bytes(const backend::Geometry& geometry) const {
  const bool has_record_for_each_team = has_sluices_library || traits.is_from_clang_23;
  const std::uint32_t teams = has_record_for_each_team ? geometry.teams[0] : 0;
  return std::size_t{traits.record_bytes} * std::max(traits.records, teams);
}

backend::Geometry choose_geometry(const Kernel& kernel, const LaunchRequest& request,
                                  const backend::GridLimits& device, const UserLimits& user) {
  if (mode_of(kernel, request) == Mode::bare) {
    return {.teams = at_least_one(request.teams),
            .threads = at_least_one(request.threads),
            .shared_bytes = request.shared_bytes};
  }
  const std::uint64_t threads = choose_threads(kernel, request, device, user);
  const std::uint64_t teams = std::min<std::uint64_t>(
      choose_teams(kernel, request, threads, device, user), device.max_teams);
  return {.teams = {static_cast<std::uint32_t>(teams), 1, 1},
          .threads = {static_cast<std::uint32_t>(threads), 1, 1},
          .shared_bytes = request.shared_bytes};
}

}  // namespace sluice
