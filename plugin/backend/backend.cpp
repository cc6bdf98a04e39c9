#include "backend/backend.h"

#include <unistd.h>

#include "support/options.h"
#include "support/text.h"

namespace sluice::backend {

std::size_t free_host_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::string Description::summary() const {
  return concat(name, ", ", architecture, ", ", memory_bytes >> 20U, " MiB, ",
                options().max_queues.value_or(max_queues), " queues, ",
                grid ? concat(grid->max_threads, " threads per team, ") : "",
                reaches_host_memory ? "" : "no ", "unified shared memory, ", unique_id);
}

}  // namespace sluice::backend
