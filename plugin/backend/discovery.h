#pragma once

#include <memory>
#include <vector>

#include "backend/backend.h"

namespace sluice::backend {

using Backends = std::vector<std::unique_ptr<Backend>>;

/// The host devices, of which there are always four.
Backends host_devices();

/// The CUDA devices. Throws, saying why, if there are none.
Backends cuda_devices();

}  // namespace sluice::backend
