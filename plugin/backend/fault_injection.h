#pragma once

#include "backend/backend.h"

namespace sluice::backend {

/// Makes the call that SLUICE_INJECT_FAULT names fail. Without that option, returns `real`.
std::unique_ptr<Backend> with_injected_fault(std::unique_ptr<Backend> real);

}  // namespace sluice::backend
