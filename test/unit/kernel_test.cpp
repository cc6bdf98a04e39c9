#include "device/kernel.h"

#include "support.h"

namespace sluice::test {
namespace {

using Mode = KernelTraits::Mode;
using Grid = std::pair<std::uint32_t, std::uint32_t>;

Grid grid(Mode mode, const LaunchRequest& request, std::uint32_t most_threads = 128,
          const UserLimits& user = {}) {
  const Kernel kernel{.function = {.max_threads = 1024},
                      .traits = {.mode = mode, .max_threads = most_threads}};
  const backend::Geometry geometry = choose_geometry(kernel, request,
                                                     {.warp_size = 32,
                                                      .max_threads = 1024,
                                                      .max_teams = 1U << 30U,
                                                      .usual_threads = 128,
                                                      .usual_teams = 3200},
                                                     user);
  return {geometry.teams[0], geometry.threads[0]};
}

TEST(Geometry, FollowsTheTripCount) {
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 10}), Grid(1, 32));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 1000}), Grid(32, 32));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 102400}), Grid(3200, 32));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 150000}), Grid(2344, 64));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = 300000}), Grid(2344, 128));
  EXPECT_EQ(grid(Mode::spmd, {.trip_count = UINT64_MAX}), Grid(3200, 128));
  EXPECT_EQ(grid(Mode::spmd, {}), Grid(3200, 128));
  EXPECT_EQ(grid(Mode::generic_spmd, {.trip_count = 1000}), Grid(1000, 128));
  EXPECT_EQ(grid(Mode::spmd_no_loop, {.trip_count = 1U << 24U}), Grid(1U << 17U, 128));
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
