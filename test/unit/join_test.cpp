#include "tasks/join.h"

#include <atomic>
#include <thread>

#include "support.h"
#include "support/options.h"

namespace sluice::test {
namespace {

TEST(Join, IsIdleOnlyOnceAWaitHasSeenAllItsTasksComplete) {
  Join join;
  EXPECT_TRUE(join.is_idle());
  for (int round = 0; round < 2; ++round) {
    join.expect();
    EXPECT_FALSE(join.is_idle());
    join.arrive({});
    EXPECT_FALSE(join.is_idle());
    join.wait();
    EXPECT_TRUE(join.is_idle());
  }
}

// Each thread's task arrives from another thread, while the others enter theirs and wait too.
TEST(Join, AWaitCoversWhatEnteredBeforeIt) {
  Join join;
  on_many_threads(4, [&join] {
    for (int round = 1, written = 0; round <= 200; ++round) {
      join.expect();
      const std::jthread task([&] {
        ++written;
        join.arrive({});
      });
      join.wait();
      ASSERT_EQ(written, round);
    }
  });
}

TEST(Join, MakesTheCreatorOfTooManyHeldTasksWaitForHalfOfThem) {
  const std::size_t limit = options().max_pending;
  Join join;
  for (std::size_t task = 0; task < limit; ++task) join.expect();
  join.wait_for_fewer_held();
  join.expect();
  std::atomic<std::size_t> held{limit + 1};
  const std::jthread worker([&] {
    for (; held > limit / 2; std::this_thread::yield()) {
      --held;
      join.arrive({});
    }
  });
  join.wait_for_fewer_held();
  EXPECT_EQ(held, limit / 2);
}

}  // namespace
}  // namespace sluice::test
