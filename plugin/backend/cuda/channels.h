#pragma once

#include <cstddef>

#include "backend/cuda/driver.h"

namespace sluice::backend::cuda {

// Streams reach a GPU through a few hardware channels, whose number the driver fixes as it starts.

/// Loads the driver and calls cuInit. Throws if there is no driver.
CUresult start_driver();
/// Only once the driver has started.
std::size_t channels_of(CUdevice device);

}  // namespace sluice::backend::cuda
