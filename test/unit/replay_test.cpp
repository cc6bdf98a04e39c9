#include <gtest/gtest.h>

#include "replay/active_loops.h"
#include "replay/graph_cache.h"
#include "replay/launch_history.h"
#include "replay/sibling_order.h"
#include "support.h"

namespace sluice {
namespace {

using backend::Graph;

/// A region that is told from others by its dependences alone.
Signature region_with(std::uint64_t dependences, std::uint64_t unordered = 0) {
  return {
      .key = {.dependences = dependences, .unordered = unordered}, .function = {}, .geometry = {}};
}

Period period_with(std::initializer_list<std::uint64_t> unordered) {
  Period period;
  for (const std::uint64_t bits : unordered) period.push_back(region_with(period.size(), bits));
  return period;
}

/// One node and then `width` side by side.
Graph::Nodes fan_of(std::size_t width) {
  Graph::Nodes nodes(1 + width);
  for (std::size_t index = 1; index <= width; ++index) nodes[index].ancestors = 1;
  return nodes;
}

TEST(SiblingOrder, FollowsThePredecessorsOfItsPredecessors) {
  const SiblingOrder predecessor{.serial = 10, .unordered = 0b010};
  SiblingOrder task{.serial = 12, .unordered = 0b11111};
  task.follow(predecessor);
  EXPECT_EQ(task.unordered, 0b01001U);  // Those with the serials 11 and 8.
}

TEST(SiblingOrder, SeesExactlyAsFarAsItsWindow) {
  SiblingOrder task{.serial = 100, .unordered = ~0ULL};
  task.follow({.serial = 100 - SiblingOrder::kWindow - 1});
  task.follow(task);
  EXPECT_EQ(task.unordered, ~0ULL);
  task.follow({.serial = 100 - SiblingOrder::kWindow});
  EXPECT_EQ(task.unordered, ~0ULL >> 1U);
}

TEST(LaunchHistory, FindsEachPeriodOnceItHasRepeatedAndFilledTheWindow) {
  for (std::size_t length = 1; length <= Graph::kMostNodes; ++length) {
    LaunchHistory history;
    for (std::size_t k = 0; k < LaunchHistory::kLength + 3; ++k) history.add(region_with(1000 + k));
    const std::size_t needed = std::max<std::size_t>(16, 2 * length);
    for (std::size_t k = 0; k < needed; ++k) {
      ASSERT_TRUE(history.repeating_period(16).empty()) << length << " after " << k;
      history.add(region_with(k % length));
    }
    const Period period = history.repeating_period(16);
    ASSERT_EQ(period.size(), length);
    EXPECT_EQ(period.front(), region_with(needed % length));
  }
}

TEST(LaunchHistory, OverlooksAChangeOfGeometry) {
  LaunchHistory history;
  Signature region = region_with(1);
  for (std::uint32_t teams = 100; teams > 0; --teams) {
    region.geometry.teams[0] = teams;
    history.add(region);
  }
  EXPECT_EQ(history.repeating_period(16).size(), 1U);
}

TEST(Period, HasNoCutInsideAConstruct) {
  Period period = period_with({0, 0});
  period[0].begins_construct = false;
  EXPECT_EQ(launches_until_cut(period), 1U);
}

TEST(Graph, KeepsEachNodeOnTheBranchOfItsLatestAncestor) {
  const Graph graph(nodes_for(period_with({0, 0, 0b1, 0b10, 0b111, 0})));
  EXPECT_EQ(graph.branches(), (std::vector<std::size_t>{0, 0, 1, 1, 2, 2}));
}

TEST(Period, HasACutOnlyWhereNothingOverlaps) {
  EXPECT_EQ(launches_until_cut(period_with({0})), 0U);
  EXPECT_EQ(launches_until_cut(period_with({0, 0b1, 0})), 0U);
  EXPECT_EQ(launches_until_cut(period_with({0b1, 0, 0})), 1U);
  // Two chains, and a pipeline whose first stage may run beside the last of the step before.
  EXPECT_FALSE(launches_until_cut(period_with({0x5555555555555555, 0x5555555555555555})));
  EXPECT_FALSE(launches_until_cut(period_with({0b1, 0b10, 0b100})));
}

TEST(Period, BecomesAGraphWithItsOwnEdges) {
  const Graph diamond(nodes_for(period_with({0, 0, 0b1, 0})));
  ASSERT_EQ(diamond.nodes().size(), 4U);
  EXPECT_FALSE(diamond.is_chain());
  EXPECT_EQ(diamond.parents_of(2), std::vector<std::size_t>{0});
  EXPECT_EQ(diamond.parents_of(3), (std::vector<std::size_t>{2, 1}));

  const Graph chain(nodes_for(period_with({0, 0, 0, 0, 0})));
  ASSERT_EQ(chain.nodes().size(), 20U);
  EXPECT_TRUE(chain.is_chain());
  EXPECT_EQ(chain.parents_of(15), std::vector<std::size_t>{14});
}

TEST(GraphCache, SharesAGraphInUseOnlyWithItsUser) {
  test::RationedBackend backend;
  GraphCache cache(backend);
  auto first = cache.find_or_make({.nodes = fan_of(2), .user = {1, 0}});
  ASSERT_NE(first, nullptr);
  EXPECT_EQ(cache.find_or_make({.nodes = fan_of(2), .user = {1, 0}}), first);
  const auto second = cache.find_or_make({.nodes = fan_of(2), .user = {2, 0}});
  EXPECT_NE(second, first);
  const Graph* const idle = std::exchange(first, nullptr).get();
  EXPECT_EQ(cache.find_or_make({.nodes = fan_of(2), .user = {3, 0}}).get(), idle);
}

TEST(GraphCache, StaysWithinItsBudgetAndDestroysOnlyWhenTrimmed) {
  test::RationedBackend backend;
  GraphCache cache(backend);
  const auto in_use = cache.find_or_make({.nodes = fan_of(30)});
  const std::weak_ptr<Graph> idle = cache.find_or_make({.nodes = fan_of(29)});
  EXPECT_EQ(cache.find_or_make({.nodes = fan_of(6)}), nullptr);
  EXPECT_FALSE(cache.needs_trim());
  EXPECT_EQ(cache.find_or_make({.nodes = fan_of(6), .is_lasting = true}), nullptr);
  EXPECT_TRUE(cache.needs_trim());
  EXPECT_FALSE(idle.expired());

  cache.trim();
  EXPECT_FALSE(cache.needs_trim());
  EXPECT_TRUE(idle.expired());
  EXPECT_NE(cache.find_or_make({.nodes = fan_of(6)}), nullptr);
  EXPECT_EQ(cache.find_or_make({.nodes = fan_of(30)}), in_use);
}

TEST(GraphCache, MakesNothingOfFunctionsThatMayBeUnloaded) {
  test::RationedBackend backend;
  GraphCache cache(backend);
  const std::weak_ptr<Graph> old = cache.find_or_make({.nodes = fan_of(2)});
  const auto in_use = cache.find_or_make({.nodes = fan_of(3)});
  cache.invalidate();
  EXPECT_TRUE(old.expired());
  EXPECT_NE(cache.find_or_make({.nodes = fan_of(3), .epoch = cache.epoch()}), in_use);
  EXPECT_EQ(cache.find_or_make({.nodes = fan_of(2)}), nullptr);
  EXPECT_NE(cache.find_or_make({.nodes = fan_of(2), .epoch = cache.epoch()}), nullptr);
}

TEST(ActiveLoops, CountsEachParentOnceWhileItsWorkLives) {
  ActiveLoops loops(2);
  auto first = std::make_shared<int>();
  const auto others = std::make_shared<int>();
  loops.note(1, first);
  loops.note(2, others);
  loops.note(2, others);
  EXPECT_FALSE(loops.is_crowded());
  loops.note(3, others);
  EXPECT_TRUE(loops.is_crowded());
  first.reset();
  loops.note(3, others);
  EXPECT_FALSE(loops.is_crowded());
}

}  // namespace
}  // namespace sluice
