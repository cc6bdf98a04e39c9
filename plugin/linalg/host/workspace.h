#pragma once

#include "linalg/call.h"

namespace sluice::linalg::host {

/// How many elements the largest workspace of the routine is sure to need. LAPACK works that out in
/// 32 bits, both to answer a query and to check what it is given, and so would run past the end of
/// a wrapped size.
std::int64_t least_workspace(const Form& form);

}  // namespace sluice::linalg::host
