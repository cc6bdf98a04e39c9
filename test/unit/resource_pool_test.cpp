#include "resources/resource_pool.h"

#include <latch>
#include <type_traits>

#include "support.h"

namespace sluice::test {
namespace {

struct Resource {
  std::atomic<int> borrowers{0};
};
using Pool = ResourcePool<Resource>;

static_assert(!std::is_copy_constructible_v<Pool::Lease>);

Pool::Factory limited_to(int& left) {
  return [&left] {
    if (left == 0) throw Error("used up");
    --left;
    return std::make_unique<Resource>();
  };
}

std::vector<std::size_t> sizes_while_taking(Pool& pool, int count) {
  std::vector<Pool::Lease> leases;
  std::vector<std::size_t> sizes;
  for (int i = 0; i < count; ++i) {
    leases.push_back(pool.acquire());
    sizes.push_back(pool.size());
  }
  return sizes;
}

TEST(ResourcePool, DoublesWhenEmpty) {
  Pool pool(std::make_unique<Resource>);
  EXPECT_EQ(pool.size(), 0U);
  EXPECT_EQ(sizes_while_taking(pool, 9), (std::vector<std::size_t>{1, 2, 4, 4, 8, 8, 8, 8, 16}));
  EXPECT_EQ(pool.idle(), 16U);
}

TEST(ResourcePool, ReusesTheResourceReturnedLast) {
  Pool pool(std::make_unique<Resource>);
  Pool::Lease first = pool.acquire();
  Pool::Lease second = pool.acquire();
  const Resource* const warmest = &*first;
  second = std::move(first);  // Returns the second.
  EXPECT_EQ(pool.idle(), 1U);
  second = {};
  EXPECT_EQ(&*pool.acquire(), warmest);
}

TEST(ResourcePool, KeepsWhatAFailedGrowthCreated) {
  int left = 6;
  Pool pool(limited_to(left));
  EXPECT_EQ(sizes_while_taking(pool, 6), (std::vector<std::size_t>{1, 2, 4, 4, 6, 6}));
}

TEST(ResourcePool, StaysUsableAfterAFailedGrowth) {
  int left = 1;
  Pool pool(limited_to(left));
  Pool::Lease only = pool.acquire();
  EXPECT_EQ(error_of([&] { static_cast<void>(pool.acquire()); }), "used up");
  EXPECT_EQ(pool.size(), 1U);
  only = {};
  only = pool.acquire();
  left = 1;
  EXPECT_TRUE(pool.acquire());
  EXPECT_EQ(pool.size(), 2U);
}

TEST(ResourcePool, LendsAndTakesBackWhileAnotherThreadCreates) {
  std::latch creating(1);
  std::latch may_finish(1);
  std::atomic<int> made = 0;
  Pool pool([&] {
    if (++made == 2) {
      creating.count_down();
      may_finish.wait();
    }
    return std::make_unique<Resource>();
  });
  Pool::Lease first = pool.acquire();
  const std::jthread slow([&] { static_cast<void>(pool.acquire()); });
  creating.wait();
  first = {};
  first = pool.acquire();
  EXPECT_TRUE(pool.acquire());
  may_finish.count_down();
}

TEST(ResourcePool, TrimDestroysOnlyIdleResources) {
  Pool pool(std::make_unique<Resource>);
  const Pool::Lease kept = pool.acquire();
  sizes_while_taking(pool, 3);
  EXPECT_EQ(pool.trim(), 3U);
  EXPECT_EQ(pool.size(), 1U);
}

TEST(ResourcePool, NeverLendsOneResourceTwice) {
  constexpr int kThreads = 8;
  Pool pool(std::make_unique<Resource>);
  on_many_threads(kThreads, [&] {
    for (int i = 0; i < 5000; ++i) {
      const Pool::Lease lease = pool.acquire();
      ASSERT_EQ(++lease->borrowers, 1);
      std::this_thread::yield();
      --lease->borrowers;
    }
  });
  EXPECT_EQ(pool.idle(), pool.size());
  EXPECT_LE(pool.size(), 4U * kThreads);
}

}  // namespace
}  // namespace sluice::test
