#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

struct Multiprocessors {
  std::uint32_t count;
  std::uint32_t most_shared_bytes;  // Of one team, static and dynamic together.
};

std::unique_ptr<Module> load_cuda_module(Context& context, const ElfImage& image,
                                         const Multiprocessors& multiprocessors);

}  // namespace sluice::backend::cuda
