#include "graph.h"

#include <algorithm>

#include "context.h"
#include "module.h"
#include "profiler.h"

using namespace simulated;

namespace {

// Measured: with more nodes than this in all, making a graph waits for the device.
constexpr std::size_t kNodesWithoutWaiting = 4000;

struct Node {
  Work work;
  std::vector<std::size_t> parents;
  CUgraphNode handle = nullptr;
};

struct Graph {
  std::vector<Node> nodes;
};

struct Executable {
  Node& node(CUgraphNode handle) {
    const auto found = std::ranges::find(nodes, handle, &Node::handle);
    require(found != nodes.end());
    return *found;
  }

  Context* context = nullptr;
  std::vector<Node> nodes;
  std::size_t nodes_off_longest_path = 0;
  Point last_launch;
};

// A node's handle leads to its place in its graph, and ends with that.
using Places = Handles<CUgraphNode, std::size_t>;
using Graphs = Handles<CUgraph, Graph>;
using Executables = Handles<CUgraphExec, Executable>;

CUgraphNode add_node(Graph& graph, Work work, std::vector<std::size_t> parents) {
  CUgraphNode handle = Places::add(std::make_shared<std::size_t>(graph.nodes.size()));
  graph.nodes.push_back({std::move(work), std::move(parents), handle});
  return handle;
}

std::size_t longest_path(const std::vector<Node>& nodes) {
  std::vector<std::size_t> lengths;
  for (const Node& node : nodes) {
    std::size_t before = 0;
    for (const std::size_t parent : node.parents) before = std::max(before, lengths[parent]);
    lengths.push_back(before + 1);
  }
  return lengths.empty() ? 0 : std::ranges::max(lengths);
}

// Each node continues a parent's branch or starts one, so no two that may overlap share a thread.
Point submit_nodes(const std::vector<Node>& nodes, Stream& stream, const Point& start,
                   const Launching& launching) {
  std::vector<Point> ends;
  std::vector<std::size_t> tails;
  for (const Node& node : nodes) {
    const auto branch =
        static_cast<std::size_t>(std::ranges::find_first_of(tails, node.parents) - tails.begin());
    tails.resize(std::max(tails.size(), branch + 1));
    tails[branch] = ends.size();
    std::vector<Point> after{start};
    for (const std::size_t parent : node.parents) after.push_back(ends[parent]);
    ends.push_back(stream.branch(branch).submit(launching.recorded(node.work, ends.size() + 1),
                                                std::move(after)));
  }
  return stream.submit({}, std::move(ends));
}

}  // namespace

CUgraph simulated::graph_of_chain(std::vector<Work> chain) {
  const auto graph = std::make_shared<Graph>();
  for (Work& work : chain) {
    std::vector<std::size_t> parents;
    if (!graph->nodes.empty()) parents.push_back(graph->nodes.size() - 1);
    add_node(*graph, std::move(work), std::move(parents));
  }
  return Graphs::add(graph);
}

CUresult cuGraphCreate(CUgraph* handle, unsigned /*flags*/) {
  return call([&] { *handle = Graphs::add(std::make_shared<Graph>()); });
}

CUresult cuGraphDestroy(CUgraph handle) {
  return call([&] {
    const auto graph = Graphs::remove(handle);
    for (const Node& node : graph->nodes) Places::remove(node.handle);
  });
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph handle, const CUgraphNode* parents,
                              std::size_t parent_count, const CUDA_KERNEL_NODE_PARAMS* launch) {
  return call([&] {
    const auto graph = Graphs::get(handle);
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < parent_count; ++i) {
      const std::size_t place = *Places::get(parents[i]);
      require(place < graph->nodes.size() && graph->nodes[place].handle == parents[i]);
      require(std::ranges::count(places, place) == 0);
      places.push_back(place);
    }
    *node = add_node(*graph, kernel_work(*launch, Context::current()), std::move(places));
  });
}

CUresult cuGraphGetNodes(CUgraph handle, CUgraphNode* nodes, std::size_t* count) {
  return call([&] {
    const auto graph = Graphs::get(handle);
    *count = nodes != nullptr ? std::min(*count, graph->nodes.size()) : graph->nodes.size();
    for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = graph->nodes[i].handle;
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* handle, CUgraph graph,
                                     unsigned long long /*flags*/) {
  return call([&] {
    Context& context = Context::current();
    const auto made = std::make_shared<Executable>();
    made->context = &context;
    made->nodes = Graphs::get(graph)->nodes;
    made->nodes_off_longest_path = made->nodes.size() - longest_path(made->nodes);
    context.graph_nodes += made->nodes.size();
    if (context.take_stream_space(made->nodes_off_longest_path) ||
        context.graph_nodes > kNodesWithoutWaiting) {
      context.halt_for_all();
    }
    *handle = Executables::add(made);
  });
}

CUresult cuGraphExecDestroy(CUgraphExec handle) {
  return call([&] {
    const auto graph = Executables::remove(handle);
    if (graph->nodes_off_longest_path > 0) graph->context->halt_for_all();
    graph->context->return_stream_space(graph->nodes_off_longest_path);
    graph->context->graph_nodes -= graph->nodes.size();
  });
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec handle, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  return call([&] {
    Places::get(node);  // The node must still be in the graph that this one was made from.
    const auto graph = Executables::get(handle);
    graph->node(node).work = kernel_work(*launch, *graph->context);
  });
}

// A launch takes a copy of the nodes, and follows the graph's launch before it.
CUresult cuGraphLaunch(CUgraphExec handle, CUstream stream_handle) {
  const Launching launching(Launching::Function::cuGraphLaunch);
  return call([&] {
    Stream& stream = Stream::for_work(stream_handle);
    require(!stream.capture, CUDA_ERROR_NOT_SUPPORTED);
    const auto graph = Executables::get(handle);
    require(graph->context == &stream.context);
    graph->last_launch =
        submit_nodes(graph->nodes, stream, stream.submit({}, {graph->last_launch}), launching);
  });
}
