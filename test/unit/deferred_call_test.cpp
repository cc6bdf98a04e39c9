#include "backend/deferred_call.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "support.h"

namespace sluice::test {
namespace {

using backend::DeferredCall;

TEST(DeferredCall, PassesTheArgumentsAsTheyWereWhenItWasMade) {
  for (const std::size_t size : {0U, 1U, 24U, 4096U}) {
    std::vector<std::byte> arguments(size);
    std::ranges::generate(arguments,
                          [next = 0]() mutable { return static_cast<std::byte>(++next); });
    const std::vector<std::byte> expected = arguments;
    std::vector<std::byte> passed(1);
    const DeferredCall call(
        [&](backend::Arguments copy) { passed.assign(copy.begin(), copy.end()); }, arguments);
    std::ranges::fill(arguments, std::byte{0});
    call();
    EXPECT_EQ(passed, expected);
  }
}

TEST(DeferredCall, OwnsItsFunctionWhetherOrNotItIsCalled) {
  const auto calls = std::make_shared<int>(0);
  {
    const DeferredCall made([calls] { ++*calls; });
    const DeferredCall dropped([calls] { ++*calls; });
    made();
    EXPECT_EQ(calls.use_count(), 3);
  }
  EXPECT_EQ(*calls, 1);
  EXPECT_EQ(calls.use_count(), 1);
}

}  // namespace
}  // namespace sluice::test
