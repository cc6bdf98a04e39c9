#pragma once

#include <span>
#include <vector>

#include "backend/operation.h"

namespace sluice::backend::cuda {

/// What the build makes of one of Sluice's .cu files.
struct OwnImage {
  const void* fat_binary;
  const void* old_ptx;  // Any driver can compile it.
};

/// That of kernels.cu.
OwnImage back_end_image();

/// Loads those kernels for good, in the current context. That may wait for the whole device.
std::vector<Function> load_own_kernels(OwnImage image, std::span<const char* const> names);

}  // namespace sluice::backend::cuda
