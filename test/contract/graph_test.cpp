#include "contract.h"

namespace sluice::contract {
namespace {

class Graphs : public Contract {
 protected:
  using Launches = std::vector<Launch>;

  /// The graph lasts until the test has ended.
  backend::Graph& graph_of(const Launches& launches, const std::vector<std::uint64_t>& ancestors) {
    backend::Graph::Nodes nodes;
    for (const Launch& launch : launches) {
      nodes.push_back({.function = launch.function,
                       .geometry = {},
                       .argument_bytes = sizeof launch.words,
                       .ancestors = ancestors.at(nodes.size())});
    }
    return *graphs_.emplace_back(device().create_graph(nodes));
  }

  void replay(backend::Graph& graph, const Launches& launches) {
    std::vector<std::byte> packed;
    for (const Launch& each : launches)
      backend::Graph::pack({each.function, {}, std::as_bytes(std::span(each.words))}, packed);
    queue.launch_graph(graph, packed);
  }

  Queue& queue = new_queue();
  Cell* const cells = new_cells(4);

 private:
  std::vector<std::unique_ptr<backend::Graph>> graphs_;
};

TEST_F(Graphs, NodesFollowTheirParentsAndTheQueue) {
  const Launches diamond{append(&cells[0], 2, kPauseUs), follow(&cells[1], &cells[0]),
                         follow(&cells[2], &cells[0], kPauseUs),
                         follow(&cells[3], &cells[2], kPauseUs)};
  backend::Graph& graph = graph_of(diamond, {0b0, 0b1, 0b1, 0b111});
  append(&cells[0], 1, kPauseUs).on(queue);
  replay(graph, diamond);
  append(&cells[3], 5).on(queue);
  finish(queue);
  EXPECT_EQ(std::vector(cells, cells + 4), (std::vector<Cell>{12, 13, 13, 145}));
}

TEST_F(Graphs, BranchesRunSideBySide) {
  const Launches pair{meet(&cells[0], &cells[1]), meet(&cells[1], &cells[0])};
  replay(graph_of(pair, {0, 0}), pair);
  finish(queue);
  EXPECT_EQ(cells[0] + cells[1], 2U);
}

TEST_F(Graphs, NewArgumentsLeaveEarlierLaunchesAlone) {
  const Launches first{append(cells, 1), append(cells, 2)};
  backend::Graph& graph = graph_of(first, {0b0, 0b1});
  append(cells, 9, kPauseUs).on(queue);
  replay(graph, first);
  replay(graph, {append(cells, 3), append(cells, 4)});
  finish(queue);
  EXPECT_EQ(*cells, 91234U);
}

TEST_F(Graphs, RunBesideAClosedGate) {
  const Launches fork{append(&cells[0], 1), follow(&cells[1], &cells[0]),
                      follow(&cells[2], &cells[0])};
  backend::Graph& graph = graph_of(fork, {0b0, 0b1, 0b1});
  Queue& gated = new_exposed_queue();
  ASSERT_TRUE(try_close_gate(gated));
  replay(graph, fork);
  finish(queue);
  gated.open_gate();
  EXPECT_EQ(std::vector(cells, cells + 3), (std::vector<Cell>{1, 2, 2}));
}

}  // namespace
}  // namespace sluice::contract
