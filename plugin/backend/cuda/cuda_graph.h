#pragma once

#include <memory>
#include <mutex>
#include <type_traits>
#include <vector>

#include "backend/cuda/context.h"
#include "backend/graph.h"

namespace sluice::backend::cuda {

/// An instantiated CUDA graph. The driver runs its launches one at a time, on whatever streams.
class CudaGraph final : public Graph {
 public:
  CudaGraph(Context& context, Nodes nodes);

  /// As Queue::launch_graph. The context has to be current.
  void launch(CUstream stream, Arguments packed);

 private:
  struct Destroy {
    void operator()(CUgraph graph) const { driver().cuGraphDestroy(graph); }
    void operator()(CUgraphExec graph) const { driver().cuGraphExecDestroy(graph); }
  };
  template <class Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

  struct Instance {
    CUgraphNode handle = nullptr;
    // As the driver has them.
    Geometry geometry;
    std::vector<std::byte> arguments;
  };

  Context& context_;
  Owned<CUgraph> description_;  // Its nodes name those of executable_.
  Owned<CUgraphExec> executable_;
  std::mutex mutex_;  // Guards instances_, and is held from the first update to the launch.
  std::vector<Instance> instances_;
};

}  // namespace sluice::backend::cuda
