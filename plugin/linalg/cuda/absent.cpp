// Takes the place of this folder in a build without the CUDA toolkit.
#include "linalg/provider.h"

namespace sluice::linalg {

std::unique_ptr<Provider> load_cuda_provider(Device& /*device*/) {
  throw Error("Sluice was built without the CUDA toolkit");
}

}  // namespace sluice::linalg
