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

TEST(Options, RefuseWhatIsNotANumberInRange) {
  for (const char* value : {"0", "-1", "4097", "2x", "1.5", "many", "99999999999999999999"}) {
    const std::string variable = concat("SLUICE_MAX_QUEUES=", value);
    EXPECT_EQ(error_of([&] { parse(variable.c_str()); }),
              variable + " is not valid: expected a whole number from 1 to 4096");
  }
}

}  // namespace
}  // namespace sluice::test
