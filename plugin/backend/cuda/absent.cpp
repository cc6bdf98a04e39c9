// Stands in for this folder when the build finds no CUDA toolkit.
#include "backend/platform.h"
#include "support/error.h"

namespace sluice::backend {

void start_cuda() noexcept {}

Backends cuda_devices() {
  throw Error(
      "Sluice was built without the CUDA toolkit; to use a GPU, install version 12 or later and "
      "build Sluice again with -DSLUICE_WITH_CUDA=ON");
}

}  // namespace sluice::backend
