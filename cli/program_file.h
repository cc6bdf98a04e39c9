#pragma once

#include <string>

namespace sluice::cli {

/// The file that a name on the command line stands for. A name without '/' is looked for in PATH,
/// as `sluice run` does, and then in the current folder.
std::string locate_program(const std::string& name);

}  // namespace sluice::cli
