#include "backend/backend.h"

#include <unistd.h>

#include <array>

#include "backend/platform.h"
#include "support/options.h"
#include "support/processor.h"
#include "support/text.h"

namespace sluice::backend {

std::span<const Platform> platforms() {
  static constexpr auto kPlatforms = std::to_array<Platform>({
      {BackendChoice::cuda, "cuda", "CUDA", EM_CUDA, start_cuda, cuda_devices},
      {BackendChoice::hsa, "hsa", "HSA", EM_AMDGPU, start_hsa, hsa_devices,
       "Sluice's back end for AMD's GPUs has not run on one yet, so it takes SLUICE_BACKEND=hsa"},
      {BackendChoice::host, "host", "host", processor::kElfMachine, nullptr, host_devices},
  });
  return kPlatforms;
}

bool is_driver_file(std::string_view file) {
  return file.starts_with("libcuda.so") || file.starts_with("libcudadebugger.so") ||
         file.starts_with("libnvidia-") || file.starts_with("libcupti.so") ||
         file.starts_with("libhsa-runtime64.so") || file.starts_with("libhsakmt.so");
}

bool is_driver_function(std::string_view name) {
  return name.starts_with("hsa_") ||
         (name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z');
}

void Queue::launch_graph(Graph& graph, Arguments packed) {
  graph.for_each_launch(graph.nodes().size(), packed,
                        [this](std::size_t /*index*/, Launch each) { submit(each); });
}

std::size_t free_host_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void Description::mark_as_part(std::size_t part) {
  if (options().split_gpu == 1) return;
  name += concat(" (part ", part + 1, " of ", options().split_gpu, ')');
  unique_id += concat('/', part);
}

std::string Description::summary() const {
  return concat(name, ", ", architecture, ", ", memory_bytes >> 20U, " MiB, ",
                options().max_queues.value_or(max_queues), " queues, ",
                grid ? concat(grid->max_threads, " threads per team, ") : "",
                can_use_host_memory ? "" : "no ", "unified shared memory, ", unique_id);
}

}  // namespace sluice::backend
