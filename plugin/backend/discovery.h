#pragma once

#include <memory>
#include <vector>

#include "backend/backend.h"

namespace sluice::backend {

using Backends = std::vector<std::unique_ptr<Backend>>;

/// The host devices, of which there are always four.
Backends host_devices();

/// Initialises the CUDA driver if there is one. The driver shuts down in an exit handler, so only
/// static objects that are constructed after this can offload in their destructors.
void start_cuda() noexcept;

/// The CUDA devices. Throws, saying why, if there are none.
Backends cuda_devices();

}  // namespace sluice::backend
