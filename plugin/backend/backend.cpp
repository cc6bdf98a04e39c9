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
      {BackendChoice::cuda, "cuda", EM_CUDA, start_cuda, cuda_devices},
      {BackendChoice::host, "host", processor::kElfMachine, nullptr, host_devices},
  });
  return kPlatforms;
}

bool is_driver_file(std::string_view file) {
  return file.starts_with("libcuda.so") || file.starts_with("libcudadebugger.so") ||
         file.starts_with("libnvidia-") || file.starts_with("libcupti.so");
}

bool is_driver_function(std::string_view name) {
  return name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z';
}

void Queue::launch_graph(Graph& graph, Arguments packed) {
  graph.for_each_launch(graph.nodes().size(), packed,
                        [this](std::size_t /*index*/, Launch each) { submit(each); });
}

std::size_t free_host_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::string Description::summary() const {
  return concat(name, ", ", architecture, ", ", memory_bytes >> 20U, " MiB, ",
                options().max_queues.value_or(max_queues), " queues, ",
                grid ? concat(grid->max_threads, " threads per team, ") : "",
                can_use_host_memory ? "" : "no ", "unified shared memory, ", unique_id);
}

}  // namespace sluice::backend
