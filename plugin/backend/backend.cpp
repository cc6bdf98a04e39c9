#include "backend/backend.h"

#include <unistd.h>

#include <array>

#include "backend/platform.h"
#include "support/options.h"
#include "support/text.h"

namespace sluice::backend {

std::span<const Platform> platforms() {
  static constexpr auto kPlatforms = std::to_array<Platform>({
      {BackendChoice::cuda, "cuda", EM_CUDA, start_cuda, cuda_devices},
      {BackendChoice::host, "host", EM_X86_64, nullptr, host_devices},
  });
  return kPlatforms;
}

void Queue::launch_graph(Graph& graph, std::size_t launches, Arguments arguments) {
  graph.for_each_launch(launches, arguments,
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
