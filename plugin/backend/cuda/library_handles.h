#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"
#include "support/shared_library.h"

namespace sluice::backend::cuda {

/// Prefers the copy that the program already has, then the partner of the other library if it has
/// that, then the newest that the driver and the GPUs can run. Throws if there is none.
const SharedLibrary& load_library(Library library);

/// Loads the library at its first use.
std::unique_ptr<LibraryHandle> create_library_handle(Context& context, Library library);

}  // namespace sluice::backend::cuda
