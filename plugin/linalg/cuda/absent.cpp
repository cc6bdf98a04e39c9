// Stands in for this folder in a build without the headers of cuBLAS and cuSOLVER.
#include "linalg/provider.h"

namespace sluice::linalg {

std::unique_ptr<Provider> load_cuda_provider(Device& /*device*/) {
  throw Error("Sluice was built without cuBLAS and cuSOLVER; install their headers and rebuild it");
}

}  // namespace sluice::linalg
