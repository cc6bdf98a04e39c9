#include "resources/queue_manager.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "support.h"

namespace sluice::test {
namespace {

using Loads = std::vector<std::uint32_t>;
using Uses = std::vector<QueueManager::Use>;

Uses take(QueueManager& queues, int count) {
  Uses uses;
  uses.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) uses.push_back(queues.acquire());
  return uses;
}

class QueueManagerTest : public testing::Test {
 protected:
  RationedBackend backend_;
  QueueManager queues_{backend_, 4};
};

TEST_F(QueueManagerTest, PrefersAnIdleQueueToANewOne) {
  for (int i = 0; i < 10; ++i) take(queues_, 2);
  EXPECT_EQ(queues_.loads(), (Loads{0, 0}));
}

TEST_F(QueueManagerTest, SharesNoQueueBelowTheLimit) {
  const Uses uses = take(queues_, 4);
  EXPECT_EQ(queues_.loads(), (Loads{1, 1, 1, 1}));
}

TEST_F(QueueManagerTest, StaysBalancedPastSaturation) {
  Uses uses = take(queues_, 4);
  for (int i = 0; i < 100; ++i) {
    uses.push_back(queues_.acquire());
    const auto [least, most] = std::ranges::minmax(queues_.loads());
    ASSERT_LE(most - least, 1U);
  }
  EXPECT_EQ(queues_.loads(), (Loads{26, 26, 26, 26}));
}

TEST_F(QueueManagerTest, FillsUpTheLeastUsedQueue) {
  Uses uses = take(queues_, 16);
  const TrackedQueue* const lightest = &uses[2].queue();
  for (std::size_t i = 4; i < uses.size(); ++i) {
    if (&uses[i].queue() == lightest) uses[i] = {};
  }
  for (const auto& use : take(queues_, 3)) EXPECT_EQ(&use.queue(), lightest);
}

TEST_F(QueueManagerTest, AQuickSearchSendsNoBurstToAQueueThatRanDry) {
  Uses uses = take(queues_, 12);
  for (const std::size_t i : {2U, 6U, 10U}) uses[i] = {};
  ASSERT_EQ(queues_.loads(), (Loads{3, 3, 0, 3}));
  for (int i = 0; i < 5; ++i) uses.push_back(queues_.acquire(QueueManager::Search::quick));
  EXPECT_EQ(queues_.loads(), (Loads{4, 4, 2, 4}));
}

TEST_F(QueueManagerTest, AQuickSearchAvoidsAQueueThatIsStuck) {
  Uses uses = take(queues_, 32);
  const TrackedQueue* const stuck = &uses[1].queue();
  std::erase_if(uses, [&](const auto& use) { return &use.queue() != stuck; });
  for (int i = 0; i < 18; ++i) uses.push_back(queues_.acquire(QueueManager::Search::quick));
  EXPECT_EQ(queues_.loads(), (Loads{6, 8, 6, 6}));
}

TEST_F(QueueManagerTest, BreaksTiesInRotation) {
  const Uses busy = take(queues_, 4);
  std::set<const TrackedQueue*> chosen;
  for (int i = 0; i < 4; ++i) chosen.insert(&queues_.acquire().queue());
  EXPECT_EQ(chosen.size(), 4U);
}

TEST_F(QueueManagerTest, KeepsExclusiveQueuesApartAndOutsideTheLimit) {
  Uses exclusive;
  std::set<const TrackedQueue*> foreign;
  for (int i = 0; i < 6; ++i) {
    foreign.insert(&exclusive.emplace_back(queues_.acquire_exclusive()).queue());
  }
  EXPECT_EQ(foreign.size(), 6U);
  for (const auto& use : take(queues_, 20)) EXPECT_FALSE(foreign.contains(&use.queue()));
  EXPECT_EQ(queues_.loads().size(), 4U);
}

TEST_F(QueueManagerTest, SharesWhenNoMoreQueuesCanBeMade) {
  backend_.queues_left = 0;
  EXPECT_EQ(error_of([&] { take(queues_, 1); }), "no more queues");
  backend_.queues_left = 2;
  const Uses uses = take(queues_, 6);
  EXPECT_EQ(queues_.loads(), (Loads{3, 3}));
  backend_.queues_left = 1;
  const Uses more = take(queues_, 1);
  EXPECT_EQ(queues_.loads(), (Loads{3, 3, 1}));
}

TEST_F(QueueManagerTest, CountsExactlyWithManyThreads) {
  on_many_threads(8, [&] {
    for (int i = 0; i < 2000; ++i) take(queues_, 3);
  });
  EXPECT_EQ(std::ranges::max(queues_.loads()), 0U);
  EXPECT_LE(queues_.loads().size(), 4U);
}

TEST_F(QueueManagerTest, StaysBalancedWithManyThreads) {
  std::mutex mutex;
  std::vector<Uses> held;
  on_many_threads(8, [&] {
    Uses mine = take(queues_, 500);
    const std::lock_guard lock(mutex);
    held.push_back(std::move(mine));
  });
  EXPECT_EQ(queues_.loads(), (Loads{1000, 1000, 1000, 1000}));
}

class WhileIdleTest : public QueueManagerTest {
 protected:
  StreamManager streams_{queues_};
};

TEST_F(WhileIdleTest, MakesNoCallBesideWork) {
  const std::shared_ptr<Stream> stream = streams_.acquire();
  Stall stall(*stream);
  int calls = 0;
  EXPECT_FALSE(queues_.while_idle([&] { ++calls; }));
  stall.open();
  EXPECT_TRUE(queues_.while_idle([&] { ++calls; },
                                 Standstill::Clock::time_point::max() - std::chrono::hours(1)));
  EXPECT_EQ(calls, 1);
}

TEST_F(WhileIdleTest, KeepsNewWorkBackEvenOnANewQueue) {
  std::atomic<bool> has_run{false};
  std::jthread other;
  EXPECT_TRUE(queues_.while_idle([&] {
    other = std::jthread([&] {
      const std::shared_ptr<Stream> stream = streams_.acquire();
      enqueue(*stream, [&] { has_run = true; });
      stream->tail().wait();
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    EXPECT_FALSE(has_run);
  }));
  other.join();
  EXPECT_TRUE(has_run);
}

TEST(Reserving, DoesNotKeepOtherThreadsFromTakingAQueue) {
  struct SlowToReserve final : backend::ForwardingBackend {
    SlowToReserve() : ForwardingBackend(std::move(backend::host_devices().front())) {}
    void reserve_queues() override { meanwhile(); }
    std::function<void()> meanwhile;
  } slow;
  QueueManager queues(slow, 4);
  int taken = 0;
  const auto take_one = [&] {
    taken += queues.acquire(QueueManager::Search::quick).is_shared() ? 0 : 1;
  };
  slow.meanwhile = [&] { on_many_threads(1, take_one); };
  take_one();
  EXPECT_EQ(taken, 2);
}

TEST_F(WhileIdleTest, LetsWorkPassIfTheCallWaitsForIt) {
  bool has_run = false;
  EXPECT_TRUE(queues_.while_idle([&] {
    on_many_threads(1, [&] {
      const std::shared_ptr<Stream> stream = streams_.acquire();
      enqueue(*stream, [&] { has_run = true; });
      stream->tail().wait();
    });
  }));
  EXPECT_TRUE(has_run);
}

}  // namespace
}  // namespace sluice::test
