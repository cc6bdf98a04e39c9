#pragma once

#include "backend/hsa/code_object.h"
#include "backend/hsa/device.h"

namespace sluice::backend::hsa {

/// What the `handle` of a Function points to.
struct LoadedKernel {
  KernelLayout layout;
  std::uint64_t descriptor = 0;
};

std::unique_ptr<Module> load_hsa_module(Device& device, const ElfImage& image);

}  // namespace sluice::backend::hsa
