#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// Its kernels may use up to `most_shared_bytes` in each team, static and dynamic together.
std::unique_ptr<Module> load_cuda_module(Context& context, const ElfImage& image,
                                         std::uint32_t most_shared_bytes);

/// For kernels that need no shared memory.
std::unique_ptr<Module> load_cuda_module(Context& context, const char* ptx);

}  // namespace sluice::backend::cuda
