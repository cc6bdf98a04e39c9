#include "backend/cuda/backlog.h"

#include <array>
#include <latch>
#include <random>

#include "backend/cuda/flood.h"
#include "support.h"

namespace sluice::test {
namespace {

using backend::cuda::Backlog;
using backend::cuda::Flood;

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
  Flood flood;
  for (int i = 0; i < 5000; ++i) flood.note_deferred(third.defer([&] { ++made; }));
  EXPECT_GT(made, 4000);  // The backlog stays short.
  release.count_down();
  third.last().flush();
  EXPECT_EQ(made, 5002);
}

TEST(Backlog, ACallThatIsAddedToAJobIsMadeToo) {
  std::latch begun(1);
  std::latch added(1);
  std::latch made(1);
  Backlog backlog(immortal<TwoSubmitters>());
  std::array<std::thread::id, 2> makers;
  backlog.defer([&] {
    makers[0] = std::this_thread::get_id();
    begun.count_down();
    added.wait();
  });
  backlog.hand_over();
  begun.wait();
  backlog.defer([&] {
    makers[1] = std::this_thread::get_id();
    made.count_down();
  });
  backlog.hand_over();
  added.count_down();
  made.wait();
  EXPECT_EQ(makers[0], makers[1]);
}

TEST(Flood, NoQueueOvertakesAnother) {
  std::array backlogs{Backlog(immortal<TwoSubmitters>()), Backlog(immortal<TwoSubmitters>())};
  Flood flood;
  std::size_t made = 0;
  for (std::size_t i = 0; i < 3 * Flood::kMostDeferred; ++i) {
    flood.note_deferred(backlogs[i % 2].defer([&, i] { EXPECT_EQ(made++, i); }));
  }
  EXPECT_TRUE(flood.ongoing());
  flood.flush(backlogs[0].last());
  EXPECT_FALSE(flood.ongoing());
  EXPECT_EQ(made, 3 * Flood::kMostDeferred);
}

TEST(Backlog, KeepsOrderWithinAndBetweenQueues) {
  struct Line {
    std::atomic<int> made{0};
    int accepted = 0;
    Backlog backlog{immortal<TwoSubmitters>()};
  };
  std::atomic<int> out_of_order = 0;
  {
    std::array<Line, 6> lines;
    std::mt19937 random(1);
    for (int i = 0; i < 20000; ++i) {
      Line& line = lines[random() % lines.size()];
      Line& other = lines[random() % lines.size()];
      const int needed = other.accepted;
      line.backlog.defer([&, ticket = other.backlog.last(), needed, number = line.accepted++] {
        ticket.flush();
        if (other.made < needed || line.made++ != number) ++out_of_order;
      });
      if (i % 3 == 0) line.backlog.hand_over();
    }
    for (Line& line : lines) line.backlog.last().flush();
    for (const Line& line : lines) EXPECT_EQ(line.made, line.accepted);
  }
  EXPECT_EQ(out_of_order, 0);
}

}  // namespace
}  // namespace sluice::test
