#include "support/origin.h"

#include "support.h"

namespace sluice::test {
namespace {

std::string region_named(const char* kernel) {
  return Site{.construct = "target", .location = ";unknown;unknown;0;0;;", .kernel = kernel}
      .describe();
}

TEST(Site, FallsBackOnTheKernelsName) {
  EXPECT_EQ(region_named("__omp_offloading_803_1f_main_l12"), "target in main at line 12");
  EXPECT_EQ(region_named("__omp_offloading_803_1f_my_loop_l7_2"), "target in my_loop at line 7");
  EXPECT_EQ(region_named("__omp_offloading_803_1f__Z4stepi_l30"), "target in step(int) at line 30");
  EXPECT_EQ(region_named("plain"), "target in plain");
  EXPECT_EQ(region_named(nullptr), "target");
}

TEST(Site, SurvivesTextsThatAreCutShort) {
  for (const char* text : {"", ";", ";;;", "no fields"}) {
    EXPECT_EQ((Site{.construct = "target", .location = text}).describe(), "target");
  }
  EXPECT_EQ((Site{.construct = "target", .location = ";a.c"}).describe(), "target at a.c:");
}

}  // namespace
}  // namespace sluice::test
