#include "backend/cuda/own_kernels.h"

#include "backend/cuda/driver.h"
#include "support/error.h"

// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" const unsigned long long sluice_backend_kernels[];
extern "C" const unsigned char sluice_backend_old_kernels[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace sluice::backend::cuda {
namespace {

std::vector<Function> load_named(const void* image, std::span<const char* const> names) {
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image), "loading Sluice's own kernels");
  std::vector<Function> kernels;
  for (const char* const name : names) {
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, module, name), "cuModuleGetFunction");
    kernels.push_back({.handle = function, .label = name});
  }
  return kernels;
}

}  // namespace

OwnImage back_end_image() { return {sluice_backend_kernels, sluice_backend_old_kernels}; }

// A toolkit has no code for the oldest GPUs, and its code needs a driver of its own release.
std::vector<Function> load_own_kernels(OwnImage image, std::span<const char* const> names) {
  try {
    return load_named(image.fat_binary, names);
  } catch (const Error&) {
    return load_named(image.old_ptx, names);
  }
}

}  // namespace sluice::backend::cuda
