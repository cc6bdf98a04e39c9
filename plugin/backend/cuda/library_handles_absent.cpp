// Stands in for library_handles.cpp when the CUDA toolkit lacks the libraries' headers.
#include "backend/cuda/library_handles.h"

namespace sluice::backend::cuda {

std::unique_ptr<LibraryHandle> create_library_handle(Context& /*context*/, Library /*library*/) {
  throw Error("Sluice was built without cuBLAS and cuSOLVER; install their headers and rebuild it");
}

}  // namespace sluice::backend::cuda
