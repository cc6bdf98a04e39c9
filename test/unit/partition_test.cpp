#include "../../device_library/partition.h"

#include <gtest/gtest.h>

#include <limits>
#include <vector>

namespace sluice::test {
namespace {

template <class Counter>
class PartitionTest : public testing::Test {
 protected:
  static constexpr Counter kLargest = std::numeric_limits<Counter>::max();

  /// Runs a share as compiled code does, and counts each iteration's visits.
  static void walk(Share<Counter> share, Range<Counter> loop, std::vector<int>& visits) {
    bool has_last = false;
    for (Range<Counter> chunk = share.chunk; chunk.first <= std::min(chunk.last, loop.last);) {
      for (Counter at = chunk.first; at <= std::min(chunk.last, loop.last); ++at) {
        ++visits.at(static_cast<std::size_t>(at - loop.first));
        has_last = has_last || at == loop.last;
      }
      const auto stride = static_cast<Counter>(share.stride);
      ASSERT_FALSE(__builtin_add_overflow(chunk.first, stride, &chunk.first));
      chunk.last += stride;
    }
    EXPECT_EQ(share.has_last, has_last);
  }

  static void expect_each_once(Range<Counter> loop, std::uint32_t parts, const auto& share_of) {
    std::vector<int> visits(loop.count());
    for (std::uint32_t part = 0; part < parts; ++part) walk(share_of(part), loop, visits);
    EXPECT_EQ(visits, std::vector<int>(loop.count(), 1));
  }
};

using Counters = testing::Types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(PartitionTest, Counters, );

TYPED_TEST(PartitionTest, GivesEachIterationToOnePart) {
  for (TypeParam last = 5; last < 45; ++last) {
    const Range<TypeParam> loop{5, last};
    for (const std::uint32_t parts : {1U, 2U, 7U, 50U}) {
      this->expect_each_once(loop, parts,
                             [&](auto part) { return share_evenly(loop, parts, part); });
      for (const std::uint32_t size : {1U, 3U, 100U})
        this->expect_each_once(loop, parts,
                               [&](auto part) { return share_in_turns(loop, size, parts, part); });
    }
  }
}

TYPED_TEST(PartitionTest, MakesEvenSharesDifferByAtMostOne) {
  std::vector<std::uint64_t> sizes(4);
  for (std::uint32_t part = 0; part < 4; ++part)
    sizes[part] = share_evenly(Range<TypeParam>{0, 9}, 4, part).chunk.count();
  EXPECT_EQ(sizes, (std::vector<std::uint64_t>{3, 3, 2, 2}));
}

TYPED_TEST(PartitionTest, DoesNotOverflowAtTheEndOfTheType) {
  const Range<TypeParam> loop{this->kLargest - 20, this->kLargest - 1};
  this->expect_each_once(loop, 50, [&](auto part) { return share_evenly(loop, 50, part); });
  this->expect_each_once(loop, 50, [&](auto part) { return share_in_turns(loop, 1, 50, part); });
}

TYPED_TEST(PartitionTest, SurvivesHugeChunksAndManyParts) {
  const Range<TypeParam> loop{0, 99};
  const auto huge = static_cast<Unsigned<TypeParam>>(this->kLargest / 2) + 1;
  this->expect_each_once(loop, 9, [&](auto part) { return share_in_turns(loop, huge, 9, part); });
  const Share<TypeParam> late = share_in_turns(loop, 1024, INT32_MAX, 1U << 22U);
  EXPECT_EQ(late.chunk.count(), 0U);
  EXPECT_FALSE(late.has_last);
}

TYPED_TEST(PartitionTest, SharesTheLongestLoop) {
  const Range<TypeParam> loop{0, this->kLargest - 1};
  const Share<TypeParam> last = share_evenly(loop, 3, 2);
  EXPECT_EQ(last.chunk.first, share_evenly(loop, 3, 1).chunk.last + 1);
  EXPECT_EQ(last.chunk.last, loop.last);
  EXPECT_TRUE(last.has_last);
}

TEST(Turns, StopAtTheEndOfTheType) {
  const auto numbers = [](std::uint32_t count, std::uint64_t parts, std::uint64_t part) {
    std::vector<std::uint32_t> seen;
    for_each_in_turns(count, parts, part, [&](std::uint32_t number) { seen.push_back(number); });
    return seen;
  };
  using Numbers = std::vector<std::uint32_t>;
  EXPECT_EQ(numbers(10, 4, 1), (Numbers{1, 5, 9}));
  EXPECT_EQ(numbers(0, 4, 0), Numbers{});
  EXPECT_EQ(numbers(10, 1ULL << 32U, 3), Numbers{3});
  EXPECT_EQ(numbers(10, 1ULL << 40U, 1ULL << 32U), Numbers{});
  EXPECT_EQ(numbers(UINT32_MAX, 1U << 31U, 7), (Numbers{7, (1U << 31U) + 7}));
}

TEST(GuidedSize, ShrinksToTheLeast) {
  EXPECT_EQ(guided_size(1000, 3, 10), 50U);
  EXPECT_EQ(guided_size(20, 3, 10), 3U);
}

}  // namespace
}  // namespace sluice::test
