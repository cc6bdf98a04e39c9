// Stands in for this folder when the build finds no headers for HSA.
#include "backend/platform.h"
#include "support/error.h"

namespace sluice::backend {

void start_hsa() noexcept {}

Backends hsa_devices() {
  throw Error(
      "Sluice was built without AMD's GPUs; to use one with SLUICE_BACKEND=hsa, install the "
      "headers "
      "of HSA and of nlohmann's JSON library, and build Sluice again");
}

}  // namespace sluice::backend
