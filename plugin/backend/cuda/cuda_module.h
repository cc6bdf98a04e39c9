#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// `image` is a cubin or PTX text.
std::unique_ptr<Module> load_cuda_module(Context& context, const void* image);

}  // namespace sluice::backend::cuda
