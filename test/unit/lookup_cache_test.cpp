#include "support/lookup_cache.h"

#include <array>
#include <thread>

#include "support.h"

namespace sluice::test {
namespace {

auto answer(int value) {
  return [value] { return value; };
}

TEST(LookupCache, KeepsAnAnswerUntilAnyThreadChangesTheTable) {
  LookupCache<int> cache;
  EXPECT_EQ(cache.find({&cache}, answer(1)), 1);
  EXPECT_EQ(cache.find({&cache}, answer(2)), 1);
  std::thread([&] { cache.invalidate(); }).join();
  EXPECT_EQ(cache.find({&cache}, answer(3)), 3);
}

TEST(LookupCache, DoesNotKeepAnAnswerThatAChangeHasOvertaken) {
  LookupCache<int> cache;
  const auto overtaken = [&] {
    cache.invalidate();
    return 1;
  };
  EXPECT_EQ(cache.find({&cache}, overtaken), 1);
  EXPECT_EQ(cache.find({&cache}, answer(2)), 2);
}

TEST(LookupCache, TellsKeysAndCachesApart) {
  LookupCache<int> first;
  LookupCache<int> second;
  const std::array<char, 200> keys{};
  for (int value = 0; const char& key : keys) {
    EXPECT_EQ(first.find({&key}, answer(value + 1)), value + 1);
    EXPECT_EQ(second.find({&key}, answer(value + 2)), value + 2);
    EXPECT_EQ(second.find({&key, &first}, answer(value + 3)), value + 3);
    EXPECT_EQ(first.find({&key}, answer(value + 1)), value + 1);
    value += 3;
  }
}

}  // namespace
}  // namespace sluice::test
