#include "backend/deferred_calls.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "support.h"

namespace sluice::test {
namespace {

using backend::DeferredCalls;

// The sizes include none, odd ones, and some that no usual block has room for.
std::vector<std::byte> arguments_of(std::size_t number) {
  return std::vector(number % 7 == 0 ? number * 37 : number, static_cast<std::byte>(number));
}

TEST(DeferredCalls, MakesTheCallsInOrderWithTheirOwnArguments) {
  for (const std::size_t ahead : {0U, 1U, 100U}) {
    DeferredCalls calls;
    std::size_t made = 0;
    for (std::size_t number = 1000; number-- > 0;) {
      const auto check = [&made, number](backend::Arguments copy) {
        EXPECT_EQ(++made, 1000 - number);
        EXPECT_TRUE(std::ranges::equal(copy, arguments_of(number))) << number;
      };
      calls.add(check, arguments_of(number));
      if (1000 - number > ahead) calls.take()->make();
    }
    while (!calls.empty()) calls.take()->make();
    EXPECT_EQ(made, 1000U);
  }
}

TEST(DeferredCalls, KeepsATakenCallInPlaceWhileOthersAreAdded) {
  DeferredCalls calls;
  std::vector<std::byte> passed;
  calls.add([&](backend::Arguments copy) { passed.assign(copy.begin(), copy.end()); },
            arguments_of(50));
  const DeferredCalls::Taken first = calls.take();
  EXPECT_TRUE(calls.empty());
  for (std::size_t number = 0; number < 200; ++number) calls.add([] {}, arguments_of(number));
  first->make();
  EXPECT_EQ(passed, arguments_of(50));
}

TEST(DeferredCalls, DestroysEachFunctionWhetherOrNotItIsCalled) {
  const auto count = std::make_shared<int>(0);
  {
    DeferredCalls calls;
    calls.add([count] { ++*count; });
    calls.add([count] { ++*count; });
    calls.take()->make();
    EXPECT_EQ(count.use_count(), 2);
  }
  EXPECT_EQ(*count, 1);
  EXPECT_EQ(count.use_count(), 1);
}

}  // namespace
}  // namespace sluice::test
