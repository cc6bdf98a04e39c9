#pragma once

#include "context.h"
#include "stream.h"

namespace simulated {

/// Checks a launch in that context, and takes a copy of its arguments.
Work kernel_work(const CUDA_KERNEL_NODE_PARAMS& launch, const Context& context);

}  // namespace simulated
