#include "backend/backend.h"

#include "support/options.h"
#include "support/text.h"

namespace sluice::backend {

std::string Description::summary() const {
  return concat(name, ", ", architecture, ", ", memory_bytes >> 20U, " MiB, ",
                options().max_queues.value_or(max_queues), " queues, ",
                grid ? concat(grid->max_threads, " threads per team, ") : "",
                reaches_host_memory ? "" : "no ", "unified shared memory, ", unique_id);
}

}  // namespace sluice::backend
