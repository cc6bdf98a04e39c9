#include <gtest/gtest.h>

#include "trace/json.h"
#include "trace/timeline.h"

namespace sluice::trace {
namespace {

std::string quoted(std::string_view text) { return Members().text("k", text).braced(); }

TEST(TraceJson, NamesStayText) {
  EXPECT_EQ(quoted("a\"}\\\n"), R"({"k":"a\u0022}\u005c\u000a"})");
  EXPECT_EQ(quoted("größe € 😀"), "{\"k\":\"größe € 😀\"}");
}

TEST(TraceJson, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_EQ(quoted("gr\xf6sse"), R"({"k":"gr\ufffdsse"})");            // Latin-1
  EXPECT_EQ(quoted("\xe2\x82"), R"({"k":"\ufffd\ufffd"})");            // Cut off
  EXPECT_EQ(quoted("\xc0\xa2"), R"({"k":"\ufffd\ufffd"})");            // An overlong quote
  EXPECT_EQ(quoted("\xed\xa0\x80"), R"({"k":"\ufffd\ufffd\ufffd"})");  // A surrogate
}

TEST(TraceJson, TimesKeepEveryNanosecond) {
  EXPECT_EQ(Members().time("a", 7).time("b", 86'400'000'000'120).time("c", -1).braced(),
            R"({"a":0.007,"b":86400000000.120,"c":0.000})");
}

TEST(ClockOffset, FollowsADeviceClockThatDriftsEitherWay) {
  for (const Time drift : {-100, 100}) {  // In each millisecond.
    ClockOffset offset;
    for (Time host = 0, device = 5'000'000; host < 1'000'000'000; host += 1'000'000) {
      offset.began_after(device, host - 3000);
      offset.ended_before(device, host + 4000);
      ASSERT_GE(offset.to_host(device), host - 3000);
      ASSERT_LE(offset.to_host(device), host + 4000);
      device += 1'000'000 + drift;
    }
  }
}

TEST(ClockOffset, IsNotMovedByWorkThatHadToWait) {
  ClockOffset offset;
  offset.began_after(0, 100);
  offset.began_after(5000, 200);
  offset.ended_before(6000, 9000);
  EXPECT_EQ(offset.to_host(5000), 5100);
}

}  // namespace
}  // namespace sluice::trace
