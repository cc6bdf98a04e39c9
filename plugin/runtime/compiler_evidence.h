#pragma once

#include <string>

#include "runtime/program.h"

namespace sluice {

/// Narrows the program's `compilers` by what its images show and, if that is not enough, by the
/// file at `path` that contains them. Sets `unsupported` if they show one that is not served.
void identify_compilers(Program& program, const std::string& path);

/// Such as "clang 21", or "clang 20, 21 or 22".
std::string describe(Compilers compilers);

}  // namespace sluice
