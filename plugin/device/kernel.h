#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "backend/backend.h"
#include "device/compiler_abi.h"
#include "support/options.h"

namespace sluice {

/// What the compiler recorded about a GPU kernel.
struct KernelTraits {
  enum class Mode : std::uint8_t {
    bare = 0,          // No OpenMP runtime inside.
    generic = 1,       // One thread of each team runs the sequential part.
    spmd = 2,          // All threads run everything.
    generic_spmd = 3,  // Generic, made SPMD by the optimiser: teams still share out the loop.
    spmd_no_loop = 6,  // Each thread runs at most one iteration.
  };

  /// Reads a `<kernel>_kernel_environment`.
  static KernelTraits parse(std::span<const std::byte> environment);

  [[nodiscard]] bool reduces_across_teams() const { return record_bytes > 0 && records > 0; }

  Mode mode = Mode::bare;
  std::uint32_t min_threads = 0;
  std::uint32_t max_threads = 0;  // 0: no limit of its own.
  // In a reduction across teams, these hold the teams' results.
  std::uint32_t record_bytes = 0;
  std::uint32_t records = 0;
  bool is_from_clang_23 = false;  // Its launch environment is a `LaunchEnvironment23`.
};

/// The one record of a kernel on a device. It lasts until its program is unloaded.
struct Kernel {
  /// The scratch space of a launch, for a reduction across teams.
  [[nodiscard]] std::size_t reduction_bytes(const backend::Geometry& geometry) const;

  backend::Function function;
  KernelTraits traits;
  const char* name = "";     // In the memory of its program.
  Compilers compilers = {};  // Those that may have built its program.
  bool may_print = false;
  bool may_allocate = false;         // Only known under the check.
  bool has_sluices_library = false;  // Its device library is Sluice's, and not LLVM's.
};

/// The clauses of one launch. Zero means that none was given.
struct LaunchRequest {
  backend::Dimensions teams{};
  backend::Dimensions threads{};
  std::uint64_t trip_count = 0;
  std::uint32_t shared_bytes = 0;
  /// Empty until the kernel is known, if the call alone does not tell.
  std::optional<EnvironmentPlace> environment_place = EnvironmentPlace::first;
  bool may_run_on_caller = false;  // If the device can do that.
};

/// OMP_NUM_TEAMS, OMP_TEAMS_THREAD_LIMIT and SLUICE_GEOMETRY.
struct UserLimits {
  std::optional<std::size_t> teams;
  std::optional<std::size_t> threads;
  GeometryRule rule = GeometryRule::automatic;
};

backend::Geometry choose_geometry(const Kernel& kernel, const LaunchRequest& request,
                                  const backend::GridLimits& device, const UserLimits& user);

}  // namespace sluice
