#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "clang/constructs.h"
#include "support/error.h"

namespace sluice {

/// `__tgt_kernel_arguments`. `kCompilerAbis` says who passes which version. Version 1 ends after
/// the trip count.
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
    // A last item only keeps the place of the launch environment.
    const bool ends_with_place = environment_place() == EnvironmentPlace::last && count > 0;
    return {ends_with_place ? count - 1 : count, bases, begins, sizes, types, names, mappers};
  }

  /// The entry points repeat the first dimension of teams and threads, for version 1.
  [[nodiscard]] LaunchRequest request(std::int32_t first_teams, std::int32_t first_threads) const {
    if (version < 2) return old_request_for(first_teams, first_threads, trip_count);
    if (version > 2 && !environment_place()) {
      fatal(concat("kernel arguments of version ", version, " are not supported; ",
                   kUseServedCompiler));
    }
    LaunchRequest request = request_for(teams, threads, trip_count);
    request.shared_bytes = shared_bytes;
    request.environment_place = environment_place();
    return request;
  }

 private:
  /// Empty if the version does not tell.
  [[nodiscard]] std::optional<EnvironmentPlace> environment_place() const {
    static constexpr auto kByVersion = [] {
      std::array<std::optional<EnvironmentPlace>, kCompilerAbis.back().arguments_version + 1> all;
      for (std::uint32_t each = 0; each < all.size(); ++each) {
        all[each] = Compilers()
                        .with(&CompilerAbi::arguments_version, each)
                        .common(&CompilerAbi::environment_place);
      }
      return all;
    }();
    return version < kByVersion.size() ? kByVersion[version] : std::nullopt;
  }
};
static_assert(sizeof(KernelArguments) == 104);

}  // namespace sluice
