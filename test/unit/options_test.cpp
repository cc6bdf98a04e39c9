#include "support/options.h"

#include "support.h"

namespace sluice::test {
namespace {

Options parse(const char* variable) {
  return parse_options(std::array<const char*, 3>{"HOME=/", variable, nullptr}.data());
}

TEST(Options, TolerateCaseAndSpaces) {
  EXPECT_EQ(parse("SLUICE_BACKEND= Host ").backend, BackendChoice::host);
  EXPECT_EQ(parse("SLUICE_MAX_QUEUES= 12").max_queues, 12U);
  EXPECT_EQ(parse("OMP_TARGET_OFFLOAD=MANDATORY").offload, OffloadPolicy::mandatory);
  EXPECT_TRUE(parse("SLUICE_STATS=Yes").stats);
  EXPECT_FALSE(parse("SLUICE_STATS=off").stats);
  EXPECT_FALSE(parse("SLUICE_MAX_QUEUES=").max_queues);
}

TEST(Options, TakeWhatLlvmsRuntimeTakes) {
  EXPECT_EQ(parse("LIBOMPTARGET_INFO=-1").info, UINT32_MAX);
  EXPECT_EQ(parse("LIBOMPTARGET_INFO=0X30").info, 0x30U);
  EXPECT_EQ(parse("LIBOMPTARGET_HEAP_SIZE=8589934592").heap_bytes, std::size_t{8} << 30U);
  EXPECT_FALSE(parse("OMP_NUM_TEAMS=0").num_teams.on(0));
}

TEST(Options, TheMostSpecificLimitWinsInAnyOrder) {
  std::array<const char*, 5> variables{"OMP_NUM_TEAMS=1", "OMP_NUM_TEAMS_ALL=2",
                                       "OMP_NUM_TEAMS_DEV=3", "OMP_NUM_TEAMS_DEV_12=4"};
  for (std::size_t count = 4; count > 0; --count) {
    std::array<const char*, 5> given{};
    std::ranges::reverse_copy(std::span(variables).first(count), given.begin());
    variables[count] = nullptr;
    for (const Options& parsed : {parse_options(given.data()), parse_options(variables.data())}) {
      EXPECT_EQ(parsed.num_teams.on(12), count);
      EXPECT_EQ(parsed.num_teams.on(1), std::min<std::size_t>(count, 3));
    }
  }
  EXPECT_FALSE(parse("OMP_NUM_TEAMS_DEVICE=2").num_teams.on(0));
}

TEST(Options, PointOutAMisspeltName) {
  const auto warning_for = [](const char* variable) {
    testing::internal::CaptureStderr();
    parse(variable);
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_TRUE(warning_for("SLUICE_stat=1").ends_with("did you mean SLUICE_STATS?\n"));
  EXPECT_TRUE(warning_for("SLUICE_SOMETHING_ELSE=1").ends_with("lists the options\n"));
  EXPECT_EQ(warning_for("LIBOMPTARGET_DEBUG=1"), "");
}

TEST(Options, RefuseWhatIsNotANumberInRange) {
  for (const char* value : {"0", "-1", "4097", "2x", "1.5", "many", "99999999999999999999"}) {
    const std::string variable = concat("SLUICE_MAX_QUEUES=", value);
    EXPECT_EQ(error_of([&] { parse(variable.c_str()); }),
              variable + " is not valid: expected a whole number from 1 to 4096");
  }
}

}  // namespace
}  // namespace sluice::test
