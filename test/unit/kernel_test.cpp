#include "device/kernel.h"

#include "support.h"

namespace sluice::test {
namespace {

using Mode = KernelTraits::Mode;
using Grid = std::pair<std::uint32_t, std::uint32_t>;

constexpr UserLimits kAsLlvm{.teams = {}, .threads = {}, .rule = GeometryRule::llvm};

Grid grid_of(const KernelTraits& traits, const LaunchRequest& request, const UserLimits& user) {
  const Kernel kernel{.function = {.max_threads = 1024, .resident_threads = 1000 * 128},
                      .traits = traits};
  const backend::Geometry geometry = choose_geometry(kernel, request,
                                                     {.warp_size = 32,
                                                      .max_threads = 1024,
                                                      .max_teams = 1U << 30U,
                                                      .usual_threads = 128,
                                                      .usual_teams = 3200},
                                                     user);
  return {geometry.teams[0], geometry.threads[0]};
}

Grid grid(Mode mode, const LaunchRequest& request, std::uint32_t most_threads = 128,
          const UserLimits& user = {}) {
  return grid_of({.mode = mode, .max_threads = most_threads}, request, user);
}

TEST(Geometry, FollowsTheTripCountAsLlvmDoes) {
  const auto as_llvm = [](Mode mode, std::uint64_t trip_count) {
    return grid(mode, {.trip_count = trip_count}, 128, kAsLlvm);
  };
  EXPECT_EQ(as_llvm(Mode::spmd, 10), Grid(1, 32));
  EXPECT_EQ(as_llvm(Mode::spmd, 1000), Grid(32, 32));
  EXPECT_EQ(as_llvm(Mode::spmd, 102400), Grid(3200, 32));
  EXPECT_EQ(as_llvm(Mode::spmd, 150000), Grid(2344, 64));
  EXPECT_EQ(as_llvm(Mode::spmd, 300000), Grid(2344, 128));
  EXPECT_EQ(as_llvm(Mode::spmd, UINT64_MAX), Grid(3200, 128));
  EXPECT_EQ(as_llvm(Mode::spmd, 0), Grid(3200, 128));
  EXPECT_EQ(as_llvm(Mode::generic_spmd, 1000), Grid(1000, 128));
  EXPECT_EQ(as_llvm(Mode::spmd_no_loop, 1U << 24U), Grid(1U << 17U, 128));
}

TEST(Geometry, FollowsTheOccupancy) {
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 10}), Grid(1, 32));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 65}), Grid(1, 96));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 1000}), Grid(8, 128));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 102400}), Grid(800, 128));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = UINT64_MAX}), Grid(1000, 128));
  EXPECT_EQ(grid(Mode::spmd, {.threads = {256}, .trip_count = UINT64_MAX}, 256), Grid(500, 256));
  EXPECT_EQ(grid(Mode::spmd, {}), Grid(3200, 128));
  EXPECT_EQ(grid(Mode::generic_spmd, {.trip_count = 1000}), Grid(1000, 128));
  EXPECT_EQ(grid(Mode::spmd_no_loop, {.trip_count = 1U << 24U}), Grid(1U << 17U, 128));
}

TEST(Geometry, GivesAReductionNoTeamThatSavesNoTurn) {
  const auto teams_for = [](std::uint64_t chunks) {
    return grid_of({.mode = Mode::spmd, .record_bytes = 8, .records = 1024},
                   {.trip_count = chunks * 128}, {})
        .first;
  };
  EXPECT_EQ(teams_for(1000), 1000U);
  EXPECT_EQ(teams_for(1001), 501U);
  EXPECT_EQ(teams_for(2700), 900U);
}

TEST(ReductionRecords, AreOneForEachTeamOnlyWithSluicesLibrary) {
  Kernel kernel{.function = {}, .traits = {.record_bytes = 8, .records = 1024}};
  EXPECT_EQ(kernel.reduction_bytes({.teams = {5000, 1, 1}}), 8U * 1024);
  kernel.has_sluices_library = true;
  EXPECT_EQ(kernel.reduction_bytes({.teams = {5000, 1, 1}}), 8U * 5000);
  EXPECT_EQ(kernel.reduction_bytes({.teams = {2, 1, 1}}), 8U * 1024);  // For a mixed image.
}

TEST(Geometry, ObeysClausesAndLimits) {
  EXPECT_EQ(grid(Mode::spmd, {.threads = {512}, .trip_count = 1000}, 512), Grid(2, 512));
  EXPECT_EQ(grid(Mode::spmd, {.teams = {7}, .threads = {4096}}, 0), Grid(7, 1024));
  EXPECT_EQ(grid(Mode::generic, {.teams = {1}, .threads = {64}}, 0), Grid(1, 96));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 300000}, 128, {.teams = 5, .threads = 64}),
            Grid(5, 64));
  EXPECT_EQ(grid(Mode::bare, {.teams = {9000}, .threads = {3}}), Grid(9000, 3));
}

}  // namespace
}  // namespace sluice::test
