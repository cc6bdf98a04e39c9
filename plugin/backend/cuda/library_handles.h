#pragma once

#include "backend/backend.h"
#include "backend/cuda/context.h"

namespace sluice::backend::cuda {

/// Loads the library at its first use, preferring the copy that the program already has.
std::unique_ptr<LibraryHandle> create_library_handle(Context& context, Library library);

}  // namespace sluice::backend::cuda
