#pragma once

#include "linalg/cuda/vendor_calls.h"

namespace sluice::linalg::cuda {

/// LAPACK's gels for one problem of any shape. Neither library has it.
void solve_least_squares(VendorCalls& calls);

}  // namespace sluice::linalg::cuda
