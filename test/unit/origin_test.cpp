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

TEST(ItemName, IsReadInEitherCompilersOrder) {
  const auto described = [](const char* name) {
    const std::string text = describe_memory(name, nullptr, 8);
    return expression_in(name) + text.substr(text.find(','));
  };
  EXPECT_EQ(described(";grid.f;main.c;4;9;;"), "grid.f, declared at main.c:4)");
  EXPECT_EQ(described(";v.data;/usr/include/vector;4;9;;"),
            "v.data, declared at /usr/include/vector:4)");
  EXPECT_EQ(described(";/src/heat.f90;u(1:n);2;15;;"), "u(1:n), declared at /src/heat.f90:2)");
  EXPECT_EQ(expression_in(";heat.F;unknown;1;1;;"), "");
}

}  // namespace
}  // namespace sluice::test
