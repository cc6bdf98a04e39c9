#include "backend/cuda/cuda_graph.h"

#include <algorithm>
#include <array>

#include "backend/cuda/cupti.h"
#include "backend/cuda/launching.h"

namespace sluice::backend::cuda {
namespace {

CUDA_KERNEL_NODE_PARAMS parameters_of(const Function& function, const Geometry& geometry,
                                      PackedArguments& arguments) {
  const auto& [teams, threads, shared_bytes] = geometry;
  CUDA_KERNEL_NODE_PARAMS parameters{};
  parameters.func = static_cast<CUfunction>(function.handle);
  parameters.gridDimX = teams[0];
  parameters.gridDimY = teams[1];
  parameters.gridDimZ = teams[2];
  parameters.blockDimX = threads[0];
  parameters.blockDimY = threads[1];
  parameters.blockDimZ = threads[2];
  parameters.sharedMemBytes = shared_bytes;
  parameters.extra = arguments.as_extra();
  return parameters;
}

}  // namespace

CudaGraph::CudaGraph(Context& context, Nodes nodes) : Graph(std::move(nodes)), context_(context) {
  const Context::Current current(context_);
  CUgraph description = nullptr;
  context_.check(driver().cuGraphCreate(&description, 0), "cuGraphCreate");
  description_.reset(description);
  for (const Node& node : this->nodes()) {
    std::vector<CUgraphNode> parents;
    for (const std::size_t parent : parents_of(instances_.size()))
      parents.push_back(instances_[parent].handle);
    Instance& instance = instances_.emplace_back();
    instance.geometry = node.geometry;
    instance.arguments.resize(node.argument_bytes);
    PackedArguments packed(instance.arguments);
    const CUDA_KERNEL_NODE_PARAMS parameters = parameters_of(node.function, node.geometry, packed);
    const CUresult result = driver().cuGraphAddKernelNode(
        &instance.handle, description, parents.data(), parents.size(), &parameters);
    check_launch(context_, result, "cuGraphAddKernelNode", node.function, node.geometry);
  }
  CUgraphExec executable = nullptr;
  context_.check(driver().cuGraphInstantiateWithFlags(&executable, description, 0),
                 "cuGraphInstantiate");
  executable_.reset(executable);
}

// A change leaves the launches that are in flight as they were.
void CudaGraph::launch(CUstream stream, Arguments packed) {
  const std::lock_guard lock(mutex_);
  std::array<Tag, kMostNodes> tags{};
  bool has_tags = false;
  for_each_launch(instances_.size(), packed, [&](std::size_t index, const Launch& each) {
    const auto& [function, geometry, arguments, tag, may_overtake] = each;
    tags[index] = tag;
    has_tags |= tag != 0;
    Instance& instance = instances_[index];
    if (geometry == instance.geometry &&
        std::memcmp(arguments.data(), instance.arguments.data(), arguments.size()) == 0) {
      return;
    }
    instance.geometry = geometry;
    std::ranges::copy(arguments, instance.arguments.begin());
    PackedArguments extra(arguments);
    const CUDA_KERNEL_NODE_PARAMS parameters = parameters_of(function, geometry, extra);
    const CUresult result =
        driver().cuGraphExecKernelNodeSetParams(executable_.get(), instance.handle, &parameters);
    check_launch(context_, result, "cuGraphExecKernelNodeSetParams", function, geometry);
  });
  const cupti::Tagging tagging({tags.data(), has_tags ? instances_.size() : 0},
                               has_tags && is_chain());
  context_.check(driver().cuGraphLaunch(executable_.get(), stream), "cuGraphLaunch");
}

}  // namespace sluice::backend::cuda
