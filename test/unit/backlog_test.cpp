#include "backend/backlog.h"

#include <array>
#include <latch>
#include <random>

#include "support.h"

namespace sluice::test {
namespace {

using backend::Backlog;

struct TwoSubmitters : Backlog::Submitters {
  TwoSubmitters() : Backlog::Submitters(2) {}
};

TEST(Backlog, CallsAreMadeWithNoHelpFromTheirThread) {
  std::latch made(1);
  Backlog backlog(immortal<TwoSubmitters>());
  std::thread::id maker;
  backlog.defer([&] {
    maker = std::this_thread::get_id();
    made.count_down();
  });
  backlog.hand_over();
  made.wait();
  EXPECT_NE(maker, std::this_thread::get_id());
}

TEST(Backlog, AFlushMakesTheCallsItselfWhenNobodyElseWill) {
  std::latch release(1);
  std::latch occupied(2);
  Backlog first(immortal<TwoSubmitters>());
  Backlog second(immortal<TwoSubmitters>());
  Backlog third(immortal<TwoSubmitters>());
  for (Backlog* backlog : {&first, &second}) {
    backlog->defer([&] {
      occupied.count_down();
      release.wait();
    });
    backlog->hand_over();
  }
  occupied.wait();
  int made = 0;
  const Backlog::Ticket ticket = third.defer([&] { ++made; });
  third.defer([&] { ++made; });
  ticket.flush();
  EXPECT_EQ(made, 1);
  for (int i = 0; i < 5000; ++i) third.defer([&] { ++made; });
  EXPECT_GT(made, 4000);  // The backlog stays short.
  release.count_down();
  third.last().flush();
  EXPECT_EQ(made, 5002);
}

TEST(Backlog, KeepsOrderWithinAndBetweenQueues) {
  struct Lane {
    std::atomic<int> made{0};
    int accepted = 0;
    Backlog backlog{immortal<TwoSubmitters>()};
  };
  std::atomic<int> out_of_order = 0;
  {
    std::array<Lane, 6> lanes;
    std::mt19937 random(1);
    for (int i = 0; i < 20000; ++i) {
      Lane& lane = lanes[random() % lanes.size()];
      Lane& other = lanes[random() % lanes.size()];
      const int needed = other.accepted;
      lane.backlog.defer([&, ticket = other.backlog.last(), needed, place = lane.accepted++] {
        ticket.flush();
        if (other.made < needed || lane.made++ != place) ++out_of_order;
      });
      if (i % 3 == 0) lane.backlog.hand_over();
    }
    for (Lane& lane : lanes) lane.backlog.last().flush();
    for (const Lane& lane : lanes) EXPECT_EQ(lane.made, lane.accepted);
  }
  EXPECT_EQ(out_of_order, 0);
}

}  // namespace
}  // namespace sluice::test
